import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from lsp_search.guides import store
from lsp_search.guides.files import read_files
from lsp_search.guides.fixes.claims import claim_in
from lsp_search.guides.fixes.error_pages import error_pages
from lsp_search.guides.fixes.finding import with_fixes, with_replacement
from lsp_search.guides.reading.layout import find_layout
from lsp_search.guides.search.model import Target
from lsp_search.installed.checks.problem import CodeProblem
from lsp_search.installed.checks.replacements import replacement_in
from lsp_search.query.question import ParsedError
from tests.ecosystems.support import lay_out
from tests.guides.archives import read_manual

FILES = {
    "CHANGELOG.md": """
        # Changelog

        ## 6.0

        - `tea.cups.rinse()` is removed.

        ## 4.0

        - Removed `tea.pots.usteep()` and `upour()`.
        - Fixed a crash when `tea.pots.warm()` is removed from a pot.
        - Removed the `lid` argument from `Kettle`.

        ## 3.0

        - `tea.pots.usteep()` and `upour()` are deprecated in favor of `steep()` and `pour()`.
        - Passing a list to `tea.pots.fill()` is deprecated.
        - `tea.cups.dry()` will be removed.
    """,
    "docs/index.md": "# Tea\n\nMakes tea in a `Pot` or a `Kettle`.",
    "docs/errors.md": """
        # Errors

        ## Pot is cold {#error-k7x2}

        Warm it first.

        ## The water has boiled away

        Fill the kettle before you switch it on.

        ## Checks

        - pots.E104: Two pots share a lid. Give each its own.
    """,
    "docs/error_codes/E0382.md": "# Moved\n\nClone the value first.",
    "docs/guide/02-brewing.md": "# Brewing\n\nUse a pot.\n\n## Timing\n\nThree minutes will do.",
    **{f"docs/more{n}.md": f"# Part {n}\n\nOn water, cups and saucers, part {n}." for n in range(8)},
}


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tea")
    lay_out(folder / "source", FILES)
    files = read_files(folder / "source")
    store.write(
        folder / "manual",
        read_manual(files, find_layout(files, "tea", folder="docs"), "guides:python/tea@5.2.1/"),
    )
    return Target(folder / "manual", "tea", "5.2.1")


def fixes(target, headline="", package="tea", **fields):
    return with_fixes([], [target], ParsedError(headline=headline, package=package, **fields), 5)


@pytest.mark.parametrize(
    ("missing", "owner", "advice"),
    [
        ("upour", "tea.pots", "removed in 4.0; you have 5.2; use pour"),
        ("lid", "Kettle.__init__", "removed in 4.0; you have 5.2"),
        ("dry", "tea.cups", "deprecated in 3.0; you have 5.2"),
    ],
)
def test_a_removed_name_leads_with_its_note_and_what_that_says(target, missing, owner, advice):
    first = fixes(target, missing=missing, owner=owner)[0]
    assert (str(first.advice), missing in first.match.passage) == (advice, True)


@pytest.mark.parametrize(
    ("missing", "owner"),
    [
        ("fill", "tea.pots"),
        ("warm", "tea.pots"),
        ("lid", "Pot"),
        ("rinse", "tea.cups"),
        ("unheard_of", "tea"),
    ],
    ids=["one use of it", "a bug fix", "another class's", "a later release", "no note"],
)
def test_no_advice_unless_the_text_says_it_of_this_name_and_version(target, missing, owner):
    assert not any(fix.advice for fix in fixes(target, missing=missing, owner=owner))


@pytest.mark.parametrize(
    ("error", "answer"),
    [
        ({"links": ("https://tea.example/e/52/k7x2",)}, "Warm it first"),
        ({"links": ("https://tea.example/en/5.2/guide/brewing.html#timing",)}, "Three minutes"),
        ({"headline": "use of it", "code": "E0382"}, "Clone the value"),
        ({"headline": "BoilError: The water has boiled away in <Kettle 'oslo'>"}, "Fill the kettle"),
        (
            {"headline": "shop.Urn: (pots.E104) clash", "code": "pots.E104", "package": None},
            "Give each its own",
        ),
    ],
)
def test_the_librarys_own_page_is_found_by_link_wording_or_code(target, error, answer):
    assert answer in fixes(target, **error)[0].match.passage


def test_an_error_of_the_application_or_of_another_library_finds_nothing(target):
    headline = "The water has boiled away"
    assert fixes(target, headline, is_own=True) == fixes(target, headline, package="stove") == []
    assert fixes(target, headline, package="stove", involved=("stove", "tea"))


def test_a_manual_counts_for_more_the_nearer_its_package_is_to_the_error(target):
    def strength(target, **error):
        return fixes(target, "The water has boiled away", **error)[0].match.strength

    imported, unknown = (strength(target, package=None, involved=each) for each in (("tea",), ()))
    assert strength(target, package="tea") > imported > unknown
    assert strength(replace(target, package="stove-tea"), package="stove", involved=("stove",))
    assert not fixes(replace(target, aliases=("py",)), "The water has boiled away", package="h5py")


def test_a_name_of_no_known_library_gets_no_advice_from_a_namesake(target):
    assert not any(fix.advice for fix in fixes(target, package=None, missing="upour", owner="Order"))


def test_a_public_link_and_a_rust_code_are_results():
    links = ("https://docs.python.org/3/faq/", "https://wiki.corp.example/errors", "https://[")
    found = error_pages(ParsedError(headline="", links=links, code="E0382"))
    assert [hit.url for hit in found] == [links[0], "https://doc.rust-lang.org/error_codes/E0382.html"]


def test_the_code_check_gets_the_new_name(target):
    problem = CodeProblem(line=0, kind="lacks", name="tea.pots.usteep", package="tea", version="5.2.1")
    assert (
        str(with_replacement(problem, target.path).message)
        == "tea.pots.usteep is not in your tea 5.2; use steep"
    )


@pytest.mark.parametrize(
    ("note", "new"),
    [
        ("`old` is renamed to `fresh`. `other` is renamed to `another`.", "fresh"),
        ("Replace `other`/`old` with `another`/`fresh`.", "fresh"),
        ("`another` replaces `other`, and `fresh` replaces `old`.", "fresh"),
        ("Use :func:`~tea.fresh` instead.", "tea.fresh"),
        ("@deprecated Use {@link fresh}.", "fresh"),
        ("`old` is gone. Do not use `fresh`.", None),
        ("Removed `old`, `other` and `third`. Use `fresh`.", None),
        ("Drop `old=1` in favor of `old=Size(1)`.", None),
    ],
)
def test_a_replacement_is_that_of_this_name(note, new):
    assert replacement_in(note, "old") == new


WORDS = "`old`~old~`~(~)~.~,~=~→~|~is removed~deprecated~use~instead~the~of~and~https://a.example/~[~#~_"


@given(st.lists(st.sampled_from(WORDS.split("~")), max_size=15).map(" ".join), st.text(max_size=10))
def test_any_text_can_be_read(target, text, name):
    assert claim_in(text, text, text) in (None, "removed", "deprecated", "renamed")
    assert (replacement_in(text, "old") or "") in text
    found = fixes(target, text, missing=name, owner=name[1:], links=(text, f"https://{name}"), statement=text)
    assert all(0 < fix.match.strength <= 1 for fix in found)
