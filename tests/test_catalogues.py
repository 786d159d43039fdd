"""Every message has its translation, and every translation its message."""

import ast
import string
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

import lsp_search
from lsp_search.common.messages import LOCALES, catalogue, locale_for, message

TRANSLATED = [folder.name for folder in LOCALES.iterdir()]


def message_calls():
    for path in Path(lsp_search.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "message":
                assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno} has no literal template"
                yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def placeholders(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_each_message_is_given_the_values_that_it_shows():
    assert [t for t, given in message_calls() if None not in given and placeholders(t) != given] == []


@pytest.mark.parametrize("locale", TRANSLATED)
def test_catalogue_matches_the_source(locale):
    used, translated = {template for template, _ in message_calls()}, catalogue(locale)
    assert sorted(used - translated.keys()) == []
    assert sorted(translated.keys() - used) == []
    assert [t for t in used if placeholders(t) != placeholders(translated[t])] == []


@pytest.mark.parametrize("locale", TRANSLATED)
def test_a_message_is_translated_once(locale):
    files = defaultdict(list)
    for path in (LOCALES / locale).glob("*.toml"):
        for template in tomllib.loads(path.read_text(encoding="utf-8")):
            files[template].append(path.name)
    assert {template: names for template, names in files.items() if len(names) > 1} == {}


def test_nested_messages_are_translated_and_values_stay_text():
    said = message("cached {age} ago", age=message("{count} min", count="{0}"))
    assert str(said) == "cached {0} min ago"
    assert said.translate("zh-CN") == "{0} 分钟前缓存"


@pytest.mark.parametrize(
    ("tag", "locale"), [("zh-cn", "zh-CN"), ("zh_CN.UTF-8", "zh-CN"), ("de", "en"), (None, "en")]
)
def test_locale_follows_the_language_tag(tag, locale):
    assert locale_for(tag) == locale
