import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.cache import Cache
from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.settings import LOCAL_SOURCES, Settings
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite, SafeQuery
from lsp_search.ranking.ranker import Ranker
from tests.support.model import write_model
from tests.support.stacks import package, stack


class InlineWorker:
    """Spares each test a new process."""

    def __init__(self):
        self.jobs = 0

    async def run(self, function, *args, timeout=None):
        self.jobs += 1
        return function(*args)


class DeadWorker:
    async def run(self, *_, timeout=None):
        raise TimeoutError


def hit(title, url=None, **fields):
    return Hit(title=title, url=url or f"https://example.org/{title.encode().hex()}", **fields)


def local(symbol, strength):
    return Hit(title=symbol, url=f"installed:/{symbol}", symbol=symbol, version="1.0", strength=strength)


def source(name, *hits, status="ok", **fields):
    return Outcome(source=name, status=status, local=name in LOCAL_SOURCES, hits=hits, **fields)


def titles(results):
    return [result.hit.title for result in results]


def urls(results):
    return [result.hit.url for result in results]


async def ranked(ranker, query, outcomes, within=None, sites=None, own_subject=False, model="off"):
    rewrite = Rewrite(
        shown=query, local=query, sent=SafeQuery(text=query, words=query), own_subject=own_subject
    )
    return (
        await ranker.ranked(outcomes, rewrite, within or Stack(), Settings(model=model), sites or {})
    ).results


@pytest.fixture
def model(tmp_path):
    pytest.importorskip("onnxruntime", reason="needs the semantic extra")
    return write_model(tmp_path / "model")


@pytest.fixture
def rank(cache):
    return lambda query, *outcomes, **more: ranked(Ranker(InlineWorker(), cache), query, outcomes, **more)


async def test_matching_words_lift_a_result_with_no_worker(cache):
    ranker = Ranker(DeadWorker(), cache)
    found = [source("exa", hit("Welcome"), hit("Pricing"), hit("Copying directories"))]
    assert titles(await ranked(ranker, "copy a directory", found)) == [
        "Copying directories",
        "Welcome",
        "Pricing",
    ]


@pytest.mark.parametrize(
    ("query", "wrong", "right"),
    [
        ("如何读取文件", "怎样发送网络请求", "逐行读取文件的方法"),
        ("C# string split", "C++ string split", "C# string split"),
        ("select! timeout", "select timeout", "select! timeout"),
    ],
)
async def test_chinese_and_code_are_matched(rank, query, wrong, right):
    assert titles(await rank(query, source("exa", hit(wrong), hit(right)))) == [right, wrong]


async def test_one_page_from_several_sources_is_one_result_with_all_that_is_known(rank):
    question = "https://stackoverflow.com/questions/11/sort-a-list"
    results = await rank(
        "sort",
        source(
            "duckduckgo", hit("Other sort"), hit("python - Sort a list - Stack Overflow", question + "?r=1")
        ),
        source("exa", hit("Sort a list", "https://stackoverflow.com/a/22/3", published_at="2026-01-01")),
        source("stackexchange", hit("Sort a list", question, snippet="Use sorted", votes=40, accepted=True)),
    )
    first = results[0]
    assert len(results) == 2
    assert first.sources == ("duckduckgo", "exa", "stackexchange")
    assert (first.hit.url, first.hit.snippet, first.hit.published_at) == (
        question,
        "Use sorted",
        "2026-01-01",
    )
    assert (first.label.credibility, str(first.label.reason)) == ("high", "Has an accepted answer (score 40)")


@pytest.mark.parametrize(("query", "title"), [("fetch api", "Fetch API"), ("fetch 用法", "使用 Fetch")])
async def test_of_two_translations_the_one_in_the_language_of_the_query_shows(rank, query, title):
    pages = [
        hit(name, f"https://developer.mozilla.org/{locale}/docs/Web/API/Fetch_API")
        for name, locale in [("API Fetch", "fr"), ("使用 Fetch", "zh-CN"), ("Fetch API", "en-US")]
    ]
    assert titles(await rank(query, source("exa", *pages))) == [title]


async def test_engines_on_one_index_are_one_vote(rank):
    first, second = hit("topic one"), hit("topic two")
    leading = source("duckduckgo", first, second, index="bing")
    assert titles(await rank("topic", leading, source("brave", hit("x"), second)))[0] == "topic two"
    assert titles(await rank("topic", leading, source("bing", hit("x"), second)))[0] == "topic one"


async def test_the_order_of_the_sources_breaks_ties(rank):
    one, two = source("exa", hit("topic one")), source("brave", hit("topic two"))
    assert titles(await rank("topic", one, two)) == ["topic one", "topic two"]
    assert titles(await rank("topic", two, one)) == ["topic two", "topic one"]


async def test_off_topic_results_are_dropped_only_for_better_ones(rank):
    stray = source("bing", hit("Cheap flights"), status="off-topic")
    assert titles(await rank("sort", stray)) == ["Cheap flights"]
    assert titles(await rank("sort", stray, source("exa", hit("Sorting")))) == ["Sorting"]
    assert titles(await rank("sort", stray, source("installed", local("sorted", 0.9)))) == ["sorted"]
    assert titles(await rank("sort", stray, source("installed", local("sorted", 0.2)))) == [
        "sorted",
        "Cheap flights",
    ]
    blocked = source("exa", hit("Sorting", "https://spam.example/"))
    assert titles(await rank("sort", stray, blocked, sites={"spam.example": "block"})) == ["Cheap flights"]


@pytest.mark.parametrize(
    ("within", "first"),
    [
        (stack("ruby"), "Redirect in Rails"),
        (stack("html", package("Django")), "Django redirect"),
        (stack("python", package("Django")), "Django redirect"),
        (stack("python", package("Flask")), "Flask redirect"),
        (stack("typescript", package("next", ecosystem="npm")), "Next.js redirect"),
        (stack("typescript", package("react-router", ecosystem="npm")), "React Router redirect"),
        (stack("javascript", package("express", ecosystem="npm")), "express redirect"),
    ],
)
async def test_the_same_word_finds_each_stack_its_own_answer(rank, within, first):
    names = (
        "PHP redirect,Flask redirect,Django redirect,Next.js redirect,React Router redirect,express redirect"
    )
    found = source("exa", *map(hit, [*names.split(","), "Redirect in Rails"]))
    assert titles(await rank("redirect", found, within=within))[0] == first


async def test_a_file_that_is_not_code_makes_no_language_foreign(rank):
    found = source("exa", hit("topic in Python"), hit("topic explained"))
    assert titles(await rank("topic", found, within=stack("markdown")))[0] == "topic in Python"


async def test_another_languages_official_docs_sink_too(rank):
    found = source("exa", hit("sort", "https://www.php.net/manual/en/sort.php"), hit("how to sort things"))
    assert titles(await rank("sort", found, within=stack("python")))[0] == "how to sort things"


async def test_a_question_with_its_own_subject_is_not_coloured_by_the_stack(rank):
    found = source("exa", hit("Sort a map in Python"), hit("Sort a map in Java"))
    results = await rank("java sort map", found, within=stack("python"), own_subject=True)
    assert titles(results)[0] == "Sort a map in Java"


@pytest.mark.parametrize(("subject", "first"), [("MySQL", "Python"), ("git", "PHP")])
async def test_the_language_still_counts_for_a_subject_that_is_used_from_code(rank, subject, first):
    found = source("exa", *(hit(f"{subject} commit in {language}") for language in ("PHP", "Python")))
    results = await rank(f"{subject} commit", found, within=stack("python"), own_subject=True)
    assert titles(results)[0].endswith(first)


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ({"votes": 3}, {"votes": 3, "accepted": True}),
        ({"votes": 1}, {"votes": 20}),
        ({"votes": -2}, {"votes": 0}),
        ({"published_at": "2012-01-01T00:00:00Z"}, {"published_at": "not a date"}),
        ({"state": "open"}, {"state": "closed"}),
    ],
)
async def test_answers_votes_age_and_state_count(rank, worse, better):
    one = source("exa", hit("topic", "https://stackoverflow.com/q/1", **worse))
    two = source("brave", hit("topic", "https://stackoverflow.com/q/2", **better))
    assert urls(await rank("topic", one, two))[0].endswith("/2")


async def test_a_page_for_another_version_says_so_and_gives_way(rank):
    pages = [hit("URLs", f"https://docs.djangoproject.com/en/{v}/ref/urls/") for v in ("5.1", "4.2")]
    mine, other = await rank(
        "urls", source("exa", *pages), within=stack("python", package("Django", "4.2.7"))
    )
    assert (mine.version, mine.version_note) == ("4.2", None)
    assert (other.version, str(other.version_note)) == ("5.1", "you have 4.2, this is for 5.1")


async def test_copies_fold_under_their_original_but_original_work_does_not(rank):
    title = "How do I merge two dictionaries in one expression?"
    copies = [
        hit(f"[Solved] {title} - Answers4U", "https://answers4u.example/merge"),
        hit("如何合并两个字典", "https://stackoom.com/question/38987123"),
    ]
    independent = [
        hit(title, "https://blog.csdn.net/a/1"),
        hit(title, "https://docs.python.org/3/faq"),
        hit(title, "https://trusted.example/a"),
        hit(title, "https://github.com/o/r/issues/1"),
    ]
    original = hit(f"python - {title} - Stack Overflow", "https://stackoverflow.com/questions/38987123/x")
    found = source("exa", *copies, original, *independent)
    results = await rank("merge dictionaries", found, sites={"trusted.example": "high"})
    assert set(urls(results)) == {page.url for page in (original, *independent)}
    assert [r.copies for r in results if r.hit == original] == [tuple(copy.url for copy in copies)]


async def test_a_copy_without_its_original_stays_but_sinks(rank):
    results = await rank("topic", source("exa", hit("topic", "https://stackoom.com/1"), hit("topic again")))
    assert [result.label.credibility for result in results] == ["medium", "low"]


async def test_the_user_blocks_lowers_and_boosts_sites(rank):
    found = source("exa", *(hit("topic", f"https://docs.{name}.example/") for name in "abcd"))
    results = await rank(
        "topic", found, sites={"a.example": "block", "b.example": "low", "d.example": "high"}
    )
    assert urls(results) == [f"https://docs.{name}.example/" for name in "dcb"]


async def test_a_weak_local_match_never_crowds_out_a_good_web_one(rank):
    web = source("exa", *(hit(f"topic {n}") for n in range(9)), hit("the same in other words"))
    weak = source("installed", *(local(f"weak{n}", 0.4) for n in range(8)))
    assert {result.sources for result in (await rank("topic", weak, web))[:10]} == {("exa",)}


async def test_strong_local_matches_lead_and_still_leave_room(rank):
    web = source("exa", *(hit(f"topic {n}") for n in range(10)))
    strong = source("installed", *(local(f"strong{n}", 0.9) for n in range(8)))
    shown = (await rank("topic", strong, web))[:8]
    assert shown[0].hit.symbol == "strong0"
    assert sum(result.sources == ("exa",) for result in shown) >= 5


async def test_installed_hits_alone_keep_their_order_and_need_no_worker(cache):
    worker = InlineWorker()
    found = [
        source("installed", local("a", 0.3), local("b", 0.9), local("c", None)),
        source("exa", status="error"),
    ]
    results = await ranked(Ranker(worker, cache), "topic", found)
    assert (titles(results), worker.jobs) == (["a", "b", "c"], 0)
    assert [result.score for result in results] == [0.3, 0.3, 0]


async def test_a_repeated_search_needs_no_worker_whatever_order_its_sources_arrive_in(cache, model):
    one, two = source("exa", hit("Welcome"), hit("topic")), source("brave", hit("more on the topic"))
    first = await ranked(Ranker(InlineWorker(), cache), "topic", [one, two], model=model)
    worker = InlineWorker()
    await ranked(Ranker(worker, cache), "topic", [two], model=model)
    assert await ranked(Ranker(worker, cache), "topic", [one, two], model=model) == first
    assert worker.jobs == 0


async def test_without_the_models_worker_words_count_and_nothing_is_remembered(cache, model):
    found = [source("exa", hit("Welcome"), hit("topic"))]
    ranker, worker = Ranker(DeadWorker(), cache), InlineWorker()
    await ranker.warm_up(Settings(model=model))
    assert titles(await ranked(ranker, "topic", found, model=model)) == ["topic", "Welcome"]
    await ranked(Ranker(worker, cache), "topic", found, model=model)
    assert worker.jobs == 1


HOSTS = ["stackoverflow.com", "github.com", "docs.rs", "pkg.go.dev", "a.readthedocs.io", "angular.dev", "["]
PIECES = [*"///qa1²@%?#:\\\ud800", "crate", "en", "v1.2", "issues", "..", "12345678", "9" * 5000]
ANY_URL = st.builds(
    "https://{}{}".format, st.sampled_from(HOSTS), st.lists(st.sampled_from(PIECES)).map("".join)
)
ANY_TEXT = st.text(st.characters(), max_size=30)
ANY_HIT = st.builds(Hit, title=ANY_TEXT, url=ANY_URL, snippet=ANY_TEXT, published_at=st.none() | ANY_TEXT)


@given(ANY_TEXT, st.lists(ANY_HIT, min_size=1, max_size=5))
async def test_whatever_an_engine_sends_each_page_comes_once_and_best_first(home, query, hits):
    cache = Cache(home / "fuzz")
    within = stack("go", package("a", "1.0", "cargo"), version="1.22")
    results = await ranked(Ranker(InlineWorker(), cache), query, [source("exa", *hits)], within)
    cache.close()
    scores = [result.score for result in results]
    assert 0 < len({result.key for result in results}) == len(results)
    assert scores == sorted(scores, reverse=True)
