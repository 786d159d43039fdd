"""What a search of the manuals is given, and what it finds."""

from pathlib import Path

from msgspec import Struct

from lsp_search.guides.model import Section
from lsp_search.passages.names import without_names


class Target(Struct, frozen=True):
    """A manual of the project."""

    path: Path
    package: str
    version: str | None
    aliases: tuple[str, ...] = ()  # the names that the package is imported by
    is_subject: bool = False  # the question names it, the open file imports it, or the error blames it
    is_unlikely: bool = False  # it is no subject, and the open file shows that the user works with others

    def without_name(self, question: str) -> str:
        return without_names(question, (self.package, *self.aliases, "python"))


class Match(Struct, frozen=True, kw_only=True):
    target: Target
    path: str  # of the page
    section: Section
    line: int  # where to open the page: the section's line, or a later one if the section is long
    passage: str
    snippet: str
    strength: float
    online_url: str | None  # of the page
