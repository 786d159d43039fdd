"""Other words for what a question says."""

from functools import cache
from pathlib import Path

from lsp_search.common.words import stem


def synonyms(term: str) -> list[str]:
    return _table().get(term, [])


@cache
def _table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        asked, _, meant = line.partition("#")[0].partition(">")
        others = [stem(word) for word in (meant or asked).split()]
        for term in map(stem, asked.split()):
            known = table.setdefault(term, [])
            known += [other for other in others if other != term and other not in known]
    return table
