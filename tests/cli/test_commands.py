"""Opening a result by its number, ratings, and the check of files."""

import json

from tests.support import engines
from tests.support.loopback import Reply
from tests.support.project import article, make_project

LOOPBACK = {"allowHosts": "127.0.0.1"}


def test_a_result_is_opened_by_its_number_at_the_answer(cli, web):
    assert "Search first" in cli("fetch", "2").stderr
    filler = [f"Paragraph {n} is about the history of tea, and goes on for a while." for n in range(50)]
    answer = "<h2>Descaling</h2><p>Descale a kettle with vinegar.</p></main>"
    web.routes["/page"] = Reply(article("Tea", *filler, code="steep()").replace("</main>", answer))
    rows = [*engines.rows_about("descale kettle", 1), ("descale kettle", f"{web.url}/page", "")]
    web.routes["/duckduckgo"] = engines.duckduckgo(rows)
    urls = [
        result["url"] for result in json.loads(cli("search", "descale kettle", "--json").stdout)["results"]
    ]
    number = urls.index(f"{web.url}/page") + 1

    page = json.loads(cli("fetch", number, "--json", settings=LOOPBACK).stdout)
    assert page["markdown"].split("\n")[page["line"]] == "## Descaling"
    by_fragment = cli("fetch", f"{web.url}/page#example", "--query", "descale", "--json", settings=LOOPBACK)
    assert json.loads(by_fragment.stdout)["line"] < page["line"]
    assert "the last search had 2" in cli("fetch", "3").stderr


def test_an_address_before_the_question_is_the_page_to_summarise(cli, web):
    web.routes["/page"] = Reply(article("Tea", "Descale a kettle with vinegar, and then rinse it twice."))
    assert "with vinegar" in cli("summarize", f"{web.url}/page", "descale", settings=LOOPBACK).stdout
    assert [request.path for request in web.requests] == ["/page"]


def test_a_rating_is_listed_hides_results_visibly_and_is_taken_back(cli, web):
    web.routes["/duckduckgo"] = engines.duckduckgo([("tea", "https://spam.example/", "tea")])

    def reply(*arguments):
        return json.loads(cli(*arguments, "--json").stdout)

    cli("rate-site", "spam.example", "block")
    assert reply("ratings")["ratings"] == [{"host": "spam.example", "rating": "block"}]
    assert reply("search", "tea")["hidden"] == 1
    assert reply("rate-site", "spam.example", "none")["previous"] == "block"
    assert (reply("ratings")["ratings"], len(reply("search", "tea")["results"])) == ([], 1)


def test_check_names_each_problem_with_its_file_and_line(cli, tmp_path):
    good = make_project(tmp_path)
    bad = good.with_name("bad.py")
    bad.write_bytes("import teapot\r\n\r\nteapot.pour()  # thé\r\n".encode("utf-8-sig"))
    assert cli("check", good).returncode == 0
    finished = cli("check", "app.py", "bad.py", cwd=tmp_path)
    assert (finished.returncode, finished.stdout.startswith("bad.py:3")) == (1, True)
    assert [p["name"] for p in json.loads(cli("check", bad, "--json").stdout)["problems"]] == ["teapot.pour"]
    for unreadable in ("gone.py", "uv.lock"):
        refused = cli("check", unreadable, cwd=tmp_path)
        assert (refused.returncode, unreadable in refused.stderr) == (2, True)


def test_check_takes_the_manual_s_word_for_a_module_that_makes_up_names(cli, tmp_path):
    app = make_project(tmp_path)
    with next(tmp_path.rglob("teapot/__init__.py")).open("a") as module:
        module.write("\ndef __getattr__(name):\n    return _served(name)\n")
    (manual := tmp_path / "manual").mkdir()
    (manual / "upgrading.md").write_text(
        "# Upgrading\n\n`teapot.Strainer` has been removed. Use `Sieve` instead.\n"
    )
    app.write_text("from teapot import Cosy, Strainer\n")
    settings = {"guides": {"teapot": str(manual)}, "sources": "installed,guides", "offline": True}
    cli("index", "--file", app, settings=settings)
    problems = json.loads(cli("check", app, "--json", settings=settings).stdout)["problems"]
    assert [(p["name"], p["replacement"]) for p in problems] == [("teapot.Strainer", "Sieve")]
