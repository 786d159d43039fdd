"""What a search of the manuals is given, and what it finds."""

from pathlib import Path

from msgspec import Struct

from lsp_search.guides.model import Section


class Target(Struct, frozen=True):
    """A manual of the project."""

    path: Path
    package: str
    version: str | None
    aliases: tuple[str, ...] = ()  # the names that the package is imported by
    is_imported: bool = False  # by the open file, or blamed by the error


class Match(Struct, frozen=True, kw_only=True):
    target: Target
    path: str  # of the page
    section: Section
    line: int  # where to open the page: the section's line, or a later one if the section is long
    passage: str
    snippet: str
    strength: float
    online_url: str | None  # of the page
