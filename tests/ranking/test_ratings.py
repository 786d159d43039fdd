import json
import subprocess
import sys

import pytest

from lsp_search.common.failures import Failure, UsageError
from lsp_search.ranking.ratings import load_ratings, ratings_file, save_rating


def write(content):
    ratings_file().parent.mkdir(parents=True, exist_ok=True)
    ratings_file().write_bytes(content)


def test_ratings_are_kept_in_a_versioned_file():
    assert load_ratings() == {}
    assert save_rating(" https://WWW.Example.com:8080/a?b ", "high") == ("example.com", None)
    assert save_rating("例子.中国", "block")[0] == "xn--fsqu00a.xn--fiqs8s"
    save_rating("example.com", "low")
    sites = {"example.com": "low", "xn--fsqu00a.xn--fiqs8s": "block"}
    assert load_ratings() == sites
    assert json.loads(ratings_file().read_text()) == {"version": 1, "sites": sites}


@pytest.mark.parametrize("host", ["", "two words", "a..b", "/path", "<b>.com", "a" * 300, "installed:/x"])
def test_what_is_no_host_is_refused(host):
    with pytest.raises(UsageError, match="not a host name"):
        save_rating(host, "high")
    assert not ratings_file().exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"version": 1, "sites": {"a.com": "hi', "cannot be read"),
        (b'{"version": 1, "sites": {"a.com": "superb"}}', "cannot be read"),
        (b"\xff\xfe", "cannot be read"),
        (b'{"version": 2, "hosts": []}', "newer"),
    ],
)
def test_a_file_that_is_not_understood_is_left_alone(content, cause):
    write(content)
    with pytest.raises(Failure, match=cause):
        load_ratings()
    with pytest.raises(Failure, match=cause):
        save_rating("example.com", "high")
    assert ratings_file().read_bytes() == content


def test_a_file_saved_by_a_windows_editor_is_read():
    write(b'\xef\xbb\xbf{\r\n"version": 1,\r\n"sites": {"a.com": "block"}}\r\n')
    assert load_ratings() == {"a.com": "block"}


def test_a_folder_that_cannot_be_written_is_named():
    ratings_file().parent.parent.mkdir(parents=True, exist_ok=True)
    ratings_file().parent.write_text("a file in the way")
    with pytest.raises(Failure, match="cannot be saved"):
        save_rating("example.com", "high")


def test_two_processes_lose_no_rating():
    program = (
        "import sys; from lsp_search.ranking.ratings import save_rating; sys.stdin.read()\n"
        "for n in range(20): save_rating(f'{sys.argv[1]}{n}.example', 'low')"
    )
    writers = [
        subprocess.Popen([sys.executable, "-c", program, name], stdin=subprocess.PIPE) for name in "ab"
    ]
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(load_ratings()) == 40


def test_a_rating_can_be_taken_back():
    save_rating("a.example", "block")
    assert (save_rating("a.example", None), load_ratings()) == (("a.example", "block"), {})


def test_a_linked_file_stays_a_link(tmp_path):
    save_rating("a.example", "low")
    elsewhere = ratings_file().rename(tmp_path / "dotfiles.json")
    ratings_file().symlink_to(elsewhere)
    save_rating("b.example", "high")
    assert ratings_file().is_symlink()
    assert "b.example" in (tmp_path / "dotfiles.json").read_text()
