"""The limits on what an editor or a shell sends, and on what is kept of it."""

import subprocess
import sys

import pytest

from lsp_search.common import config
from lsp_search.research.arguments import MAX_QUERY_CHARACTERS, MAX_TEXT_CHARACTERS
from lsp_search.research.history import MAX_SEARCHES
from lsp_search.server.actions import MAX_SELECTION_CHARACTERS
from lsp_search.server.documents import MAX_DOCUMENTS
from tests.limits.caps import MEMORY_BYTES, capped
from tests.support.client import RequestError

ERROR = "\nValueError: too many values to unpack\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
def test_the_cap_holds():
    greedy = capped(sys.executable, "-c", f"bytearray({MEMORY_BYTES})")
    assert b"MemoryError" in subprocess.run(greedy, capture_output=True).stderr


def test_the_longest_query_is_taken_and_a_longer_one_refused(server):
    for piece in ("tea ", "a", '"', "a.", "错", "a/"):
        query = piece * (MAX_QUERY_CHARACTERS // len(piece))
        assert len(server.command("rewrite", query=query)["sentQuery"]) <= MAX_QUERY_CHARACTERS
    with pytest.raises(RequestError, match="2,000 characters"):
        server.command("rewrite", error=ERROR, edited=query + "a")


@pytest.mark.parametrize("filler", ["step 12 of the build is done\n", "a", "\n", "\x1b[", "错"])
def test_the_error_is_found_in_the_middle_of_the_longest_log(cli, filler):
    half = filler * ((MAX_TEXT_CHARACTERS - len(ERROR)) // 2 // len(filler))
    assert "too many values to unpack" in cli("rewrite", "--error", "-", input=half + ERROR + half).stdout


def test_the_longest_selection_gives_a_short_query_and_a_longer_one_is_refused(server):
    selection = "import asyncio\n".ljust(32) * (MAX_TEXT_CHARACTERS // 32)
    assert len(server.command("rewrite", selection=selection)["sentQuery"]) < 500
    with pytest.raises(RequestError, match="selection is longer than"):
        server.command("rewrite", selection=selection + "a")


def test_endless_input_is_refused(cli):
    with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as endless:
        finished = cli("rewrite", "--error", "-", stdin=endless.stdout)
    assert (finished.returncode, "error is longer than" in finished.stderr) == (2, True)


def test_a_selection_past_the_limit_is_offered_no_search(server, app):
    uri = server.open(app, "a " * MAX_SELECTION_CHARACTERS)
    assert server.actions(uri, (0, 0), (0, MAX_SELECTION_CHARACTERS))
    assert not server.actions(uri, (0, 0), (0, MAX_SELECTION_CHARACTERS + 1))


def test_the_largest_settings_file_is_read(cli, tmp_path):
    words = ",".join(f'"falcon{n}"' for n in range(1000))
    (tmp_path / "big.toml").write_text(f"privateWords = [{words}]#".ljust(config.MAX_FILE_BYTES))
    finished = cli("rewrite", "falcon999 tea", "--config", tmp_path / "big.toml", "--json")
    assert ('"sentQuery": "tea"' in finished.stdout, finished.stderr) == (True, "")


def test_only_the_latest_searches_and_documents_are_kept(server):
    server.configure({"offline": True})
    uris = [server.command("search", query=f"tea {n}")["uri"] for n in range(MAX_SEARCHES + 1)]
    assert server.request("workspace/textDocumentContent", {"uri": uris[-MAX_DOCUMENTS]})["text"]
    with pytest.raises(RequestError, match="no longer kept"):
        server.request("workspace/textDocumentContent", {"uri": uris[-MAX_DOCUMENTS - 1]})
    history = server.command("history")["history"]
    assert (len(history), history[-1]["query"]) == (MAX_SEARCHES, "tea 1")
