"""Much-used public packages that are no subject of their own, and so not among the technologies.

`popular/` has a list of normalised names for each ecosystem. A final * covers a namespace, and `=` is
followed by the module of a Python package that is imported by another name.
"""

from functools import cache
from pathlib import Path

from lsp_search.known.technologies import listings


def is_popular(ecosystem: str, name: str) -> bool:
    return not _popular(ecosystem).keys().isdisjoint(listings(ecosystem, name))


def python_module(name: str) -> str | None:
    """`gitpython` is imported as `git`. None if the list does not say."""
    return _popular("python").get(name) or None


@cache
def _popular(ecosystem: str) -> dict[str, str]:
    path = Path(__file__).with_name("popular") / f"{ecosystem}.txt"
    entries = path.read_text(encoding="utf-8").split() if path.exists() else []
    return {name: module for name, _, module in (entry.partition("=") for entry in entries)}
