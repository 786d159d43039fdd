import pytest

from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite, SafeQuery
from lsp_search.ranking.packing import pack
from lsp_search.ranking.ranker import Ranker

ADVICE = message("Removed in 4.0")


def hit(name, strength, **fields):
    fields = {"passage": f"All that there is to say about {name}."} | fields
    return Hit(title=name, url=f"here:/{name}", strength=strength, **fields)


def local(name, *hits):
    return Outcome(source=name, status="ok", hits=hits, local=True)


def web(*hits):
    return Outcome(source="exa", status="ok", hits=hits)


def titles(results):
    return [result.hit.title for result in results]


@pytest.fixture
def rank(worker, cache):
    def ranked(*outcomes, sites=None):
        rewrite = Rewrite(shown="", local="", sent=SafeQuery(text="sort a list", words="sort a list"))
        return Ranker(worker, cache).ranked(outcomes, rewrite, Stack(), Settings(model="off"), sites or {})

    return ranked


async def test_local_sources_of_any_name_share_a_list_by_strength_and_a_sure_hit_leads(rank):
    found = await rank(
        local("one", hit("a", 0.6), hit("d", 0.05)), local("two", hit("b", 0.8), hit("c", 0.3))
    )
    assert [(r.hit.title, r.weak) for r in found.results] == [("b", 0), ("a", 0), ("c", 0), ("d", 1)]
    assert (found.passage.result, found.passage.markdown) == (found.results[0], hit("b", 0).passage)
    assert (await rank(local("one", hit("a", 0.4)))).passage is None


async def test_advice_keeps_the_first_place(rank):
    found = await rank(local("one", hit("a", 0.9)), local("two", hit("b", 0.3, advice=ADVICE)))
    assert titles(found.results) == ["b", "a"]
    plain, fixed = (Hit(title="sort a list", url=f"https://example.org/{n}") for n in "12")
    fixed = Hit(title=fixed.title, url=fixed.url, advice=ADVICE)
    assert (await rank(web(plain, fixed))).results[0].hit.advice


async def test_a_text_that_two_sources_have_is_one_result(rank):
    same = hit("a", 0).passage
    found = await rank(
        local("one", hit("a", 0.5), hit("twin", 0.4, passage=same)),
        local("two", hit("b", 0.45, passage=same)),
    )
    assert titles(found.results) == ["a", "twin"]


async def test_an_answer_leads_only_for_the_same_question_and_blocked_sites_are_counted(rank):
    def question(title, number):
        return Hit(
            title=title, url=f"https://stackoverflow.com/q/{number}", answer_html="<p>So.</p>", votes=9
        )

    spam = Hit(title="sort", url="https://spam.example/")
    found = await rank(web(question("Sort a list", 1), spam), sites={"spam.example": "block"})
    assert (found.passage.result.hit.title, found.hidden) == ("Sort a list", 1)
    assert (await rank(web(question("Why is my linked list slow to print", 2)))).passage is None


async def test_passages_are_packed_whole_and_without_repeats(rank):
    def text(name):
        return "\n\n".join(f"Paragraph {n} of all that there is to say about {name}." for n in range(40))

    hits = [hit(str(n), 0.5, passage=text(name)) for n, name in enumerate("aabcdefghijklmnop")]
    packed = pack((await rank(local("one", *hits))).results, 1000, overhead=100)
    assert [passage.result.hit.title for passage in packed[:3]] == ["0", "2", "3"]
    assert 3000 < sum(len(passage.markdown) + 100 for passage in packed) <= 4000
    assert all(passage.markdown.endswith(".") for passage in packed)


async def test_a_source_with_many_hits_leaves_room_for_another(rank):
    many = local("one", *(hit(f"section {n}", 0.4) for n in range(9)))
    found = await rank(many, local("two", hit("docstring", 0.25)))
    assert titles(found.results).index("docstring") == 3
    assert pack(found.results, 2000)[-1].result.hit.title == "docstring"


@pytest.mark.parametrize(
    ("passage", "package", "place"),
    [("Call `pot.pour()`.", "tea", 1), ("Then pour it.", "tea", 2), ("Call `pour()`.", "milk", 2)],
)
async def test_an_entry_that_its_manual_shows_rises_to_just_below_that(rank, passage, package, place):
    manual = local("one", hit("a", 0.5, passage=passage, package=package), hit("b", 0.4))
    found = await rank(manual, local("two", hit("entry", 0.3, symbol="tea.Pot.pour", package="tea")))
    assert titles(found.results).index("entry") == place
