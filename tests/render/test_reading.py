from lsp_search.common.hits import Outcome
from lsp_search.pages.summary import CitedPassage, Example, Point, Summary
from lsp_search.ranking.result import Consulted, Label
from lsp_search.render.markdown import Markdown
from lsp_search.render.reading import summary_document
from tests.render.support import said

URL = "https://example.org/fields"
CONSULTED = [Consulted(URL, "Fields", Label("high", said("Official docs")))]


def test_a_summary_leads_with_its_passages_and_says_nothing_twice():
    summary = Summary(
        passages=(CitedPassage("Fields › null", "Stores NULL.\n\n```py\nField(null=True)\n```", URL, URL),),
        key_points=(
            Point("Stores NULL.", URL, quoted=True),
            Point("If True, it is optional.", URL, context="blank"),
        ),
        code=(Example("Field(null=True)", "py", URL, quoted=True),),
    )
    text = Markdown(summary_document("null", summary, CONSULTED, [[said("Field is gone")]]), "en").text
    assert text.count("Stores NULL.") == text.count("Field(null=True)") == 1
    assert text.index("Field is gone") < text.index("Stores NULL.") < text.index("- blank: If True")


def test_the_summary_of_one_page_gives_its_title_once():
    summary = Summary(passages=(CitedPassage("Fields › null", "Stores NULL.", URL, URL),))
    assert Markdown(summary_document("Fields", summary, CONSULTED, []), "en").text.startswith(
        "# Fields\n\n## null "
    )


def test_a_summary_says_that_the_web_failed():
    outcomes = [Outcome(source="exa", status="blocked"), Outcome(source="installed", status="ok", local=True)]
    text = Markdown(summary_document("null", Summary(), CONSULTED, [], outcomes), "en").text
    assert text.startswith("# null\n\n> No answer from exa (blocked)\n")
