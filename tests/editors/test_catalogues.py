"""Generated files match their sources, and each client's Chinese matches its English."""

import json
import re
import subprocess

from lsp_search.common.settings import Settings
from scripts.editors.manifest import EXTENSION, generated_files
from tests.editors.neovim import PLUGIN
from tests.support.needs import program

STRING = r'"(?:[^"\\]|\\.)*"'


def read(path):
    return path.read_text(encoding="utf-8")


def templates(files):
    return {json.loads(found) for file in files for found in re.findall(rf"\bt\(\s*({STRING})", read(file))}


def check(catalogue, english):
    assert set(catalogue) == english
    for template, translation in catalogue.items():
        kept = r"\{\w+\}|\(command:.*\)"
        assert sorted(re.findall(kept, template)) == sorted(re.findall(kept, translation)), template
        assert re.search("[一-鿿]", translation), template


def test_the_extensions_generated_files_are_current():
    stale = [name for name, text in generated_files().items() if read(EXTENSION / name) != text]
    assert not stale, "run python -m scripts.editors.manifest"


def test_the_extensions_chinese_is_complete():
    manifest = json.loads(read(EXTENSION / "package.nls.json"))
    keys = json.loads(read(EXTENSION / "src" / "model.json"))["keys"]
    english = templates(EXTENSION.glob("src/*.ts")) | {*manifest.values(), *(k["description"] for k in keys)}
    check(json.loads(read(EXTENSION / "locales" / "zh-cn.json")), english)
    assert set(re.findall(r'"%([\w.]+)%"', read(EXTENSION / "package.json"))) == set(manifest)


def test_the_plugins_chinese_is_complete():
    pairs = re.findall(rf"\[({STRING})\] = ({STRING})", read(PLUGIN / "lua/lsp_search/locales/zh_cn.lua"))
    check({json.loads(key): json.loads(value) for key, value in pairs}, templates(PLUGIN.rglob("*.lua")))


def test_the_settings_page_holds_no_key_and_a_workspace_sets_only_what_is_harmless():
    groups = json.loads(read(EXTENSION / "package.json"))["contributes"]["configuration"]
    scopes = {name.split(".")[1]: s["scope"] for group in groups for name, s in group["properties"].items()}
    by_workspace = {name for name, scope in scopes.items() if scope not in ("application", "machine")}
    assert by_workspace == {"maxResults", "contextWindow", "timeoutMs", "topN"}
    left_out = set(Settings.__struct_encode_fields__) - set(scopes) - {"sourcesListed"}
    assert left_out == {name for name in Settings.__struct_encode_fields__ if name.endswith(("Key", "Token"))}


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in read(EXTENSION / "package-lock.json")


def test_the_help_tags_are_current(tmp_path):
    (tmp_path / "lsp-search.txt").write_text(read(PLUGIN / "doc" / "lsp-search.txt"), encoding="utf-8")
    subprocess.run([program("nvim"), "--clean", "--headless", "+helptags .", "+q"], cwd=tmp_path, check=True)
    assert read(tmp_path / "tags") == read(PLUGIN / "doc" / "tags"), "run :helptags editors/nvim/doc"
