"""Streams, folders and files as a shell really leaves them."""

import json
import subprocess

import pytest

from lsp_search.common.folders import config_file, make_private
from tests.support import engines
from tests.support.client import PROGRAM
from tests.support.home import isolated_environment

posix = pytest.mark.skipif("sys.platform == 'win32'", reason="needs a POSIX shell")


def run(home, command, **options):
    return subprocess.run(command, cwd=home, env=isolated_environment(home), capture_output=True, **options)


@posix
@pytest.mark.parametrize("closing", ["<&-", ">&-", "2>&-"])
def test_a_closed_stream_is_no_crash(home, closing):
    finished = run(home, f"'{PROGRAM}' rewrite tea {closing}", shell=True)
    assert (finished.returncode, finished.stderr) == (0, b"")


@posix
def test_a_deleted_current_folder_is_named(home):
    finished = run(
        home, f"mkdir gone && cd gone && rmdir ../gone && '{PROGRAM}' stack", shell=True, text=True
    )
    assert (finished.returncode, "current folder no longer exists" in finished.stderr) == (2, True)


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [
        ("utf-16", "The system cannot find the file specified"),
        ("gbk", "系统找不到指定的文件"),
        ("cp1252", "Le fichier spécifié est introuvable"),
        ("utf-8-sig", "지정된 파일을 찾을 수 없습니다"),
    ],
)
def test_a_log_is_read_in_the_encoding_that_it_was_saved_in(home, encoding, cause):
    log = f"Traceback (most recent call last):\r\nFileNotFoundError: [WinError 2] {cause}\r\n"
    finished = run(home, [PROGRAM, "rewrite", "--json", "--error", "-"], input=log.encode(encoding))
    assert cause in json.loads(finished.stdout)["query"]


def test_a_settings_file_that_is_a_broken_link_keeps_everything_back(cli, web, tmp_path):
    web.routes["/duckduckgo"] = engines.duckduckgo(engines.rows_about("tea"))
    make_private(config_file().parent)
    config_file().symlink_to(tmp_path / "unmounted" / "config.toml")
    assert "link to nothing" in cli("search", "tea").stderr
    assert web.requests == []
