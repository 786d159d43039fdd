import json
import re

import pytest

from tests.support import engines
from tests.support.client import run_cli
from tests.support.loopback import Reply
from tests.support.needs import ROOT
from tests.support.project import article, make_project

ROWS = engines.rows_about("await error")
HEAVY = {"sklearn", "numpy", "httpx", "selectolax", "pygls", "lsprotocol"}


def imported(finished):
    return set(re.findall(r"^import time:.*\| +(\w+)", finished.stderr, re.MULTILINE))


def test_json_is_the_reply_and_a_file_gives_the_stack(cli, web, tmp_path):
    web.routes["/duckduckgo"] = engines.duckduckgo(ROWS)
    finished = cli("search", "await", "error", "--file", make_project(tmp_path), "--json", "-n", "2")
    reply = json.loads(finished.stdout)
    assert (finished.returncode, finished.stderr, len(reply["results"])) == (0, "", 2)
    assert "asyncio" in reply["sentQuery"]
    assert reply["uri"] == f"lsp-search:/results/{reply['id']}.md"


def test_a_notebook_gives_the_imports_of_its_cells(cli, tmp_path):
    notebook = make_project(tmp_path).with_name("n.ipynb")
    notebook.write_text(json.dumps({"cells": [{"cell_type": "code", "source": ["import asyncio\n"]}]}))
    assert "asyncio" in cli("stack", "--file", notebook).stdout


def test_colour_and_links_are_for_terminals(cli, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(ROWS)
    plain = cli("search", "await error").stdout
    assert "\x1b" not in plain
    assert f"1. {ROWS[0][0]}\n" in plain
    assert f"\n   {ROWS[0][1]}\n" in plain
    assert (
        f"\x1b]8;;{ROWS[0][1]}\x1b\\" in cli("search", "await error", environment={"FORCE_COLOR": "1"}).stdout
    )


@pytest.mark.parametrize(
    ("reply", "status", "said"),
    [
        (engines.duckduckgo([]), 0, "No good match."),
        (engines.duckduckgo_blocked(), 1, "No source could answer."),
    ],
)
def test_no_matches_is_success_and_a_block_is_not(cli, web, reply, status, said):
    web.routes["/duckduckgo"] = reply
    finished = cli("search", "await error")
    assert finished.returncode == status
    assert said in finished.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search"], "exactly one of"),
        (["search", ""], "empty"),
        (["search", "a", "--sources", "altavista"], "altavista"),
        (["search", "a", "--file", "missing.py"], "missing.py"),
        (["search", "a", "--config", "missing.toml"], "missing.toml"),
        (["search", "a", "--at", "3"], "LINE:COLUMN"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(cli, arguments, cause):
    finished = cli(*arguments)
    assert finished.returncode == 2
    assert cause in finished.stderr


def test_an_error_is_read_from_standard_input(cli):
    log = 'Traceback (most recent call last):\r\n  File "/home/zoe/a.py", line 1\r\nZeroDivisionError: zero'
    reply = json.loads(cli("rewrite", "--error", "-", "--json", stdin=log).stdout)
    assert "ZeroDivisionError" in reply["sentQuery"]
    assert "zoe" not in reply["sentQuery"]


def test_a_config_file_and_offline_hold_before_or_after_the_verb(cli, web, tmp_path):
    (tmp_path / "c.toml").write_text('privateWords = ["falcon"]')
    finished = cli("--offline", "search", "falcon tea", "--json", "--config", tmp_path / "c.toml")
    assert (json.loads(finished.stdout)["sentQuery"], finished.returncode, web.requests) == ("tea", 1, [])


def test_a_private_word_is_recognised_in_an_ascii_locale(cli, tmp_path):
    (tmp_path / "c.toml").write_text('privateWords = ["café"]', encoding="utf-8")
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    finished = cli("rewrite", "café tea", "--json", "--config", tmp_path / "c.toml", environment=ascii_locale)
    assert json.loads(finished.stdout)["sentQuery"] == "tea"


def test_it_waits_for_a_slow_paid_source(cli, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(ROWS)
    web.routes["/deepseek"] = engines.deepseek(ROWS, delay=3)
    settings = {"sources": "duckduckgo,deepseek", "deepseekApiKey": "deepseek-secret-0002"}
    finished = cli("search", "await error", "--json", settings=settings)
    assert [source["status"] for source in json.loads(finished.stdout)["sources"]] == ["ok", "ok"]


def test_a_page_is_read_and_a_refusal_exits_1(cli, web):
    web.routes["/page"] = Reply(
        article("Kettles", "A kettle heats water until it boils.", code="boil()\npour()")
    )
    assert cli("fetch", f"{web.url}/page").returncode == 1
    finished = cli("fetch", f"{web.url}/page", settings={"allowHosts": "127.0.0.1"})
    assert "```python\nboil()\npour()\n```" in finished.stdout


def test_doctor_names_a_broken_setting_and_masks_keys(cli, web):
    web.routes["/brave"] = Reply(
        {"type": "ErrorResponse", "error": {"detail": "bad key brave-secret-0004"}}, 422
    )
    finished = cli(
        "doctor", settings={"sources": "brave", "braveApiKey": "brave-secret-0004", "topN": "many"}
    )
    assert finished.returncode == 1
    assert "topN" in finished.stdout
    assert "brave-secret-0004" not in finished.stdout + finished.stderr


def test_no_key_reaches_the_disk(cli, web, home):
    engines.serve(web, ROWS)
    keys = {name.replace("_", ""): key for name, key in engines.KEYS.items() if name.endswith("key")}
    cli("search", "await error", *keys.values(), settings=keys | {"sources": "kimi,brave,deepseek"})
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"await error" in stored
    assert [key for key in keys.values() if key.encode() in stored] == []


def test_cached_and_offline_searches_load_no_heavy_library(cli, web, tmp_path):
    web.routes["/duckduckgo"] = engines.duckduckgo(ROWS)
    search = ("search", "await error", "--sources", "installed,duckduckgo", "--file", make_project(tmp_path))
    cli(*search)
    for extra in ([], ["--offline"]):
        finished = cli(*search, *extra, environment={"PYTHONPROFILEIMPORTTIME": "1"})
        assert ROWS[0][1] in finished.stdout
        assert "msgspec" in imported(finished)
        assert not imported(finished) & HEAVY


def test_a_home_that_cannot_be_written_still_answers(cli, web, tmp_path):
    web.routes["/duckduckgo"] = engines.duckduckgo(ROWS)
    (tmp_path / "file").touch()
    nowhere = dict.fromkeys(
        ("XDG_CACHE_HOME", "XDG_DATA_HOME", "HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(tmp_path / "file")
    )
    arguments = ("--sources", "installed,duckduckgo", "--file", make_project(tmp_path))
    assert ROWS[0][1] in cli("search", "await error", *arguments, environment=nowhere).stdout
    refused = cli("rate-site", "spam.example", "block", environment=nowhere)
    assert refused.returncode == 1
    assert "Traceback" not in refused.stderr


@pytest.mark.skipif(not (ROOT / ".venv").exists(), reason="needs the environment that scripts/test makes")
def test_this_repository_answers_offline_from_its_own_environment(home):
    def top(query):
        finished = run_cli(home, "search", "--offline", "--json", query, cwd=ROOT)
        return json.loads(finished.stdout)["results"][:3]

    import httpx

    assert "shutil.copytree" in [result["symbol"] for result in top("copy a directory tree recursively")]
    found = [
        (result["symbol"].split(".")[0], result["version"]) for result in top("set a timeout for a request")
    ]
    assert ("httpx", httpx.__version__) in found
