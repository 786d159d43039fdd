"""A full disk, damaged files and an editor that dies, and what is left on the disk afterwards."""

import random
import sys

import pytest

from lsp_search.common.cache import Cache
from lsp_search.common.folders import cache_folder
from lsp_search.sources.catalogue import SERVICES
from tests.limits.projects import npm_project
from tests.support import engines
from tests.support.loopback import Reply
from tests.support.project import article

BOTH = ["installed", "duckduckgo"]


@pytest.fixture
def app(tmp_path):
    return npm_project(tmp_path, {"index.d.ts": "/** Steep tea leaves. */\nexport function brew(): void;\n"})


def test_on_a_full_disk_the_shell_searches_and_says_what_it_cannot_do(cli, tmp_path):
    assert engines.rows_about("tea")[0][1] in cli("search", "tea", disk_is_full=True).stdout
    assert "cannot be written" in cli("doctor", "--offline", disk_is_full=True).stdout
    assert "cannot be saved" in cli("rate-site", "a.example", "low", disk_is_full=True).stderr
    with (tmp_path / "out").open("w") as out:
        finished = cli("stack", stdout=out, disk_is_full=True)
    assert (finished.returncode, finished.stderr.count("\n")) == (1, 1)
    assert "output cannot be written" in finished.stderr


def test_history_is_really_cleared_on_a_full_disk(cli):
    cli("search", "embarrassing", "--offline")
    assert "embarrassing" in cli("history").stdout
    assert cli("history", "--clear", disk_is_full=True).returncode == 0
    assert "embarrassing" not in cli("history").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can cap a running process")
def test_the_disk_fills_in_the_middle_of_a_search(server, web, app):
    import resource

    def fill_then_answer(_request):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, 0))
        return engines.duckduckgo(engines.rows_about("tea"))

    server.command("history")
    web.routes["/duckduckgo"] = fill_then_answer
    assert server.command("search", query="tea", show="document")["results"]
    assert "could not be written" in server.wait_for("window/showMessage")["message"]
    assert "could not be indexed" in server.command("index", uri=app.as_uri())["problems"][-1]


def test_a_damaged_cache_and_index_are_built_again(cli, server, app):
    cli("index", "--file", app)
    cli("search", "tea", "--offline")
    for path in (*cache_folder().glob("*.sqlite"), *cache_folder().glob("installed/*.db")):
        path.write_bytes(path.read_bytes()[:5000].ljust(20_000, b"\xff"))
    server.command("index", uri=app.as_uri())
    reply = server.command("search", query="steep tea", uri=app.as_uri(), sources=BOTH)
    assert [source["status"] for source in reply["sources"]] == ["ok", "ok"]


async def test_no_damaged_byte_fails_the_cache_or_keeps_it_from_the_disk(tmp_path, caplog):
    cache, file, chance = Cache(tmp_path), tmp_path / "cache.sqlite", random.Random(1)
    await cache.put("page", 1, ["tea"] * 20)
    cache.close()
    sound = file.read_bytes()
    past_header = [place for place, byte in enumerate(sound) if byte and place >= 100]
    for place in chance.sample(past_header, 100):
        file.write_bytes(sound[:place] + chance.choice([b"\xff", b"x"]) + sound[place + 1 :])
        await cache.get("page", 1, list[str])
        await cache.put("page", 2, ["tea"])
        cache.close()
    assert not caplog.records


def test_the_server_ends_with_its_editor_in_the_middle_of_a_search(server, web, cli, app):
    def die(_request):
        server.process.stdin.close()
        return Reply(delay=600)

    web.routes["/duckduckgo"] = die
    server.start_command("search", query="steep tea", uri=app.as_uri(), sources=BOTH)
    assert server.process.wait(60) == 0
    assert "kettle.brew" in cli("search", "steep tea", "--file", app, "--sources", "installed").stdout


def test_every_file_is_private_and_no_file_or_log_holds_a_key(capfd, server, web, app, home):
    keys = {name: value for name, value in engines.KEYS.items() if name.endswith(("_key", "_token"))}
    engines.serve(web, engines.rows_about("tea"))
    web.routes["/brave"] = lambda request: Reply({"error": {"detail": request.text}}, 401)
    web.routes["/page"] = Reply(article("Tea", "Green tea steeps for three minutes in hot water."))
    server.configure(engines.KEYS)
    server.command("index", uri=app.as_uri())
    for key in keys.values():
        server.command("search", query=f"tea {key}", sources=list(SERVICES), show="document")
    server.command("fetch", url=f"{web.url}/page?token={key}", show="document")
    server.command("doctor", paid=True, show="document")
    server.command("rateSite", host="a.example", rating="low")
    made = list(home.rglob("*"))
    assert {".sqlite", ".db", ".md", ".json"} <= {path.suffix for path in made}
    assert [path for path in made if path.stat().st_mode & 0o077] == []
    written = capfd.readouterr().err.encode() + b"".join(p.read_bytes() for p in made if p.is_file())
    assert [name for name, key in keys.items() if key.encode() in written] == []
