"""Input that once gave a traceback, lost a cancellation or took quadratic time."""

import sys
from subprocess import run

import pytest

from tests.limits.caps import capped
from tests.support.client import RequestError
from tests.support.needs import ROOT
from tests.support.project import APP

ODD_TEXT = ["tea \ud800", "a\0b", "\u202e\x1b[2J", '"*(', "9" * 1900]
# A module, and a call that took many minutes.
RUNS = {
    "common.markdown": "sanitize('< ' + '://' * 300_000, None)",
    "context.ecosystems.cargo": r"_VENDOR_FOLDER.search('\n' * 900_000)",
    "context.ecosystems.python.requirements": "_PIN.match(' ' * 900_000)",
    "installed.readers.cargo.attributes": r"""_PIECE.findall('"\\' * 500_000)""",
    "installed.readers.go.declarations": "_TYPE_NAME.match(' ' * 900_000)",
}


def refusal_of(server, name, **arguments):
    try:
        server.command(name, **arguments)
    except RequestError as refusal:
        return str(refusal)
    return ""


def test_odd_text_is_no_internal_error_in_any_argument(server, web):
    for text in ODD_TEXT:
        refusals = [
            *(refusal_of(server, "search", **{kind: text}) for kind in ("query", "selection", "error")),
            *(refusal_of(server, "fetch", url=start + text) for start in (f"{web.url}/", "installed:")),
            refusal_of(server, "rateSite", host=text, rating="low"),
        ]
        assert not any("Internal" in refusal for refusal in refusals), ascii(text)


def test_any_uri_can_name_a_buffer_or_a_file(server, tmp_path):
    names = ("%00.py", "\ud800.py", "a" * 5000 + ".py")
    for uri in ("file://[", "file:", *(f"{tmp_path.as_uri()}/{name}" for name in names)):
        assert refusal_of(server, "stack", uri=uri) == ""
        server.open(uri, APP)
        assert "asyncio" in server.command("stack", uri=uri)["markdown"]
        assert server.hover(uri, 2**31 - 1, 2**31 - 1) is None


@pytest.mark.parametrize("name", ["githubToken", "paidSearchesPerDay"])
def test_a_setting_that_is_not_text_is_named(server, name):
    server.configure({name: "\ud800"})
    assert server.command("rewrite", query="tea")["sentQuery"] == "tea"
    assert name in server.wait_for("window/showMessage")["message"]


@pytest.mark.parametrize("option", ["--file", "--config"])
def test_a_path_that_the_system_refuses_is_wrong_usage(cli, option):
    assert cli("stack", option, "a" * 5000).returncode == 2


@pytest.mark.parametrize("module", RUNS)
def test_a_long_run_of_one_character_takes_linear_time(module):
    code = f"import lsp_search.{module} as module; eval({RUNS[module]!r}, vars(module))"
    assert run(capped(sys.executable, "-c", code)).returncode == 0


def test_nothing_uses_wait_for():
    """On Python 3.11 it drops a cancellation that arrives with the result. `asyncio.timeout` does not."""
    sources = (ROOT / "lsp_search").rglob("*.py")
    assert [path for path in sources if "asyncio.wait_for(" in path.read_text(encoding="utf-8")] == []
