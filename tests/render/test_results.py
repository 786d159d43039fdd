"""What a search shows, in Markdown and in a terminal."""

import io
import os

import pytest

from lsp_search.cli.terminal import Terminal
from lsp_search.common.hits import Outcome
from lsp_search.ranking.result import Passage
from lsp_search.render import document as d
from lsp_search.render.markdown import Markdown
from lsp_search.render.results import results_document, results_panel
from tests.render.support import findings, result, said

ANSWER = """\
Pass `timeout` to [the call](guides:pypi/fetchkit/calls), in **seconds**:

```python
fetchkit.download(url, timeout=30)
```

1. Connect.
2. Read.

> **Note** It is per read."""
GUIDE = result(
    "Downloads › Timeouts",
    "How long to wait.",
    url="guides:pypi/fetchkit/t",
    package="fetchkit",
    version="2.1",
)
OTHERS = [result(f"Page {n}", f"Snippet {n}. " * 20, url=f"https://example.org/{n}") for n in range(2, 9)]
BROWSER = "https://duckduckgo.com/?q=slow"


def answered(**changes):
    return findings(GUIDE, *OTHERS, passage=Passage(result=GUIDE, markdown=ANSWER), **changes)


def markdown(found):
    return Markdown(results_document(found), "en")


def shell(found, **options):
    return Terminal(io.StringIO(), "en", **options).text(results_document(found))


class Screen(io.StringIO):
    def isatty(self):
        return True

    def fileno(self):
        return 1


def test_the_passage_leads_whole_with_its_version_and_label():
    top, _, rest = markdown(answered()).text.partition(ANSWER)
    assert top.count("\n") == 6
    assert "[fetchkit 2.1](guides:pypi/fetchkit/t) · **✓ high trust**: Official docs" in top
    assert rest.index("## 1. Downloads") < rest.index("## 2. Page 2\nSnippet 2.")
    assert ANSWER in Markdown(results_panel(answered()), "en").text


def test_the_passage_and_each_result_know_their_lines():
    written = markdown(answered())
    lines = written.text.split("\n")
    lead, _, second, *_ = written.results
    assert (lead.url, lines[lead.end_line]) == (GUIDE.hit.url, "> **Note** It is per read.")
    assert lines[second.line] == "## 2. Page 2"
    assert "example.org/2" in lines[second.end_line]


def test_the_shell_shows_a_passage_without_its_markup():
    assert (
        "Pass `timeout` to the call, in seconds:\n\n    fetchkit.download(url, timeout=30)\n\n"
        "1. Connect.\n2. Read.\n\n│ Note It is per read."
    ) in shell(answered())


@pytest.mark.parametrize("found", [answered(), findings(*OTHERS)])
def test_the_list_never_pushes_the_top_off_a_terminals_screen(found, monkeypatch):
    monkeypatch.setattr(os, "get_terminal_size", lambda _: (80, 24))
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    lines = Terminal(Screen(), "en").text(results_document(found)).split("\n")
    assert len(lines) < 24
    assert max(map(d.columns, lines)) <= 80
    assert any(line.startswith("3. Page") for line in lines)
    assert "Page 8" in Terminal(Screen(), "en", details=True).text(results_document(found))


def test_a_miss_is_admitted_with_next_steps_and_weak_results_apart():
    outcomes = [Outcome(source="guides", status="empty", local=True, missing=("django",))]
    written = markdown(findings(result("Far off", weak=True), outcomes=outcomes, browser_url=BROWSER))
    lines = written.text.split("\n")
    assert lines.index("**No good match.**") < lines.index("# Weak matches") < lines.index("## 1. Far off")
    assert [step.action for step in written.steps] == ["index", "browser", "edit"]
    assert lines[written.steps[0].line] == "- → Get the guides of django"


def test_a_terminal_spells_out_the_address_of_a_step(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert f"in a browser ({BROWSER})" in shell(findings(browser_url=BROWSER))


def test_nothing_is_said_to_be_sent_while_every_engine_rests():
    text = markdown(findings(GUIDE, outcomes=[Outcome(source="exa", status="resting")])).text
    assert "No search engine was asked." in text


def test_what_a_result_says_about_the_users_version_stands_out():
    assert "**⚠** **Fixed in 2.3.**" in markdown(findings(result("Bug", advice=said("Fixed in 2.3.")))).text


def test_a_snippet_ends_with_a_whole_word():
    assert "download…" in markdown(findings(result("Long", "a download " * 5 + "download " * 50))).text


def test_a_miss_offline_offers_to_go_online():
    found = findings(outcomes=[Outcome(source="installed", status="empty", local=True)], offline=True)
    assert [step.action for step in markdown(found).steps] == ["online", "edit"]
    assert "Offline: nothing was sent." in shell(found)
    assert "--offline" in shell(found)


def test_no_miss_is_declared_while_a_source_is_out():
    text = markdown(findings(outcomes=[Outcome(source="exa", status="pending")], done=False)).text
    assert "No good match yet." in text
    assert "No answer yet from exa." in text


def test_a_query_with_nothing_to_send_says_so_and_offers_the_edit():
    written = markdown(findings(GUIDE, unsent=said("Every word is private.")))
    assert "Every word is private." in written.text
    assert [step.action for step in written.steps] == ["edit"]


def test_a_hover_says_why_nothing_was_sent():
    assert "It is private." in Markdown(results_panel(findings(unsent=said("It is private."))), "en").text


def test_only_sources_in_trouble_are_named_and_the_rest_is_in_the_details():
    outcomes = [
        Outcome(source="bing", status="ok"),
        Outcome(source="exa", status="timeout", detail=said("It took 8 s.")),
        Outcome(source="brave", status="unconfigured"),
    ]
    found = answered(outcomes=outcomes, removed=(said("a path"), said("a host")))
    written = markdown(found)
    assert (
        "Sent `slow download` · removed as private: 2  \n**⚠** No answer from exa (timeout)" in written.text
    )
    for brief, whole in ((written.text, written.details), (shell(found), shell(found, details=True))):
        for detail in ("brave", "a path", "It took 8 s."):
            assert detail not in brief
            assert detail in whole


def test_an_unreachable_web_is_mentioned_once():
    outcomes = [Outcome(source=name, status="error", unreachable=True) for name in ("exa", "mdn")]
    text = markdown(findings(outcomes=outcomes, notices=[said("The web was unreachable.")])).text
    assert "unreachable" in text
    assert "exa" not in text


def test_hidden_results_are_counted():
    assert "sites that you blocked: 2 (`lsp-search ratings`)" in shell(findings(GUIDE, hidden=2))


def test_the_three_labels_differ_without_colour():
    text = shell(findings(*(result(name, credibility=name) for name in ("high", "medium", "low"))))
    assert [line.split(" · ")[1][0] for line in text.split("\n") if "trust" in line] == ["✓", "○", "✗"]


def test_late_results_move_nothing():
    assert markdown(answered(late=[result("Late")])).text.startswith(markdown(answered()).text)
