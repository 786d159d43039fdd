import pytest

from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite, SafeQuery
from lsp_search.ranking.ranker import Ranker
from lsp_search.semantic.embedding import embed
from tests.support.model import write_model

pytest.importorskip("tokenizers", reason="needs the semantic extra")


async def test_rows_are_unit_vectors_in_the_order_of_the_texts(worker, tmp_path):
    texts = ["sort sort sort", "Delete", "folder directory", "erase", "sort sort sort", "order " * 100_000]
    vectors = await worker.run(embed, write_model(tmp_path), texts)
    assert vectors.argmax(axis=1).tolist() == [2, 0, 1, 0, 2, 2]
    assert (vectors**2).sum(axis=1) == pytest.approx(1)
    assert len(await worker.run(embed, str(tmp_path), [])) == 0


async def test_the_model_ranks_by_meaning_and_a_broken_one_does_no_harm(worker, cache, tmp_path):
    titles = ["Sort order", "Remove directory"]
    hits = tuple(Hit(title=title, url=f"https://example.org/{n}") for n, title in enumerate(titles))
    rewrite = Rewrite(shown="", local="", sent=SafeQuery(text="zap", words="zap"))
    working = write_model(tmp_path / "working", [("zap", "remove"), ("sort",)])
    broken = write_model(tmp_path / "broken")
    (tmp_path / "broken/onnx/model.onnx").write_bytes(b"not a model")

    async def first(model):
        found = [Outcome(source="exa", status="ok", hits=hits)]
        ranking = await Ranker(worker, cache).ranked(found, rewrite, Stack(), Settings(model=model), {})
        return ranking.results[0].hit.title

    assert [await first(model) for model in (None, working, broken)] == [titles[0], titles[1], titles[0]]
