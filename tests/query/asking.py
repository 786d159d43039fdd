"""Short ways to ask for a rewrite, and to read the labelled errors."""

import json
import re
import tomllib
from pathlib import Path

from lsp_search.common.settings import Settings
from lsp_search.context.session import Session
from lsp_search.context.stack import Stack
from lsp_search.query.question import Question
from lsp_search.query.rewrite import rewrite


def ask(text, stack=None, kind="query", *, raw=False, edited=None, **settings):
    return rewrite(
        Question(text=text, kind=kind, raw=raw, edited=edited), stack or Stack(), Settings(**settings)
    )


def sent(text, stack=None, kind="query", **options):
    return ask(text, stack, kind, **options).sent.text


def removed(rewritten):
    return "\n".join(map(str, rewritten.removed))


def own_cases():
    return tomllib.loads(Path(__file__).with_name("errors.toml").read_text(encoding="utf-8"))["case"]


def shared_cases(path):
    text = re.sub(
        r"\{FAKE:(\d+)\}", lambda fake: ("FAKE" * 100)[: int(fake[1])], path.read_text(encoding="utf-8")
    )
    return [json.loads(line) for line in text.splitlines()]


def occurring(strings, text):
    return [string for string in strings if string.lower() in text.lower()]


def every_byte(request):
    """Of a request to the loopback server, with JSON's escapes undone."""
    is_json = "json" in request.headers.get("content-type", "")
    return request.text + (json.dumps(request.json, ensure_ascii=False) if is_json else "")


def project_case(case, root, environment):
    """Write a case's files into a project that has the environment's packages. Returns its text and stack."""
    root.mkdir(parents=True)
    for name in (".venv", "node_modules", "requirements.txt", "package.json", "package-lock.json"):
        if (environment / name).exists():
            (root / name).symlink_to(environment / name)
    for name, text in case["files"].items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).unlink(missing_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    site = next(root.glob(".venv/lib/*/site-packages"))
    places = {"ROOT": root, "SITE": site, "STDLIB": "/usr/lib/python3.11", "MODULES": root / "node_modules"}
    text = re.sub(r"\{(ROOT|SITE|STDLIB|MODULES)\}", lambda found: str(places[found[1]]), case["text"])
    return text, Session().stack(None, root, None, Settings())
