"""Where a manual is read from, and the pages that its readers give to the index."""

from typing import Literal

from msgspec import Struct

from lsp_search.passages.span import SectionSpan

FORMAT = 3  # of a stored manual. Raise it whenever a reader's output, the terms or the file change

# A `definition` is a setting, a command-line option, a fixture, a method or a glossary term.
# A `change` is one item of a changelog.
SectionKind = Literal["section", "definition", "change"]


class Section(SectionSpan, frozen=True, kw_only=True):
    """What a search can land on. Sections do not overlap, and lines with nothing to find are in none."""

    anchor: str  # unique in the page; empty for the page's start
    kind: SectionKind = "section"
    release: str | None = None  # in a changelog or release notes: the version that it tells of


class Reference(Struct, frozen=True):
    """A link to a section of the same manual."""

    path: str
    anchor: str


class Stub(Struct, frozen=True):
    """A place where the site shows a docstring. The installed entry is put there when the page is opened."""

    line: int
    name: str  # dotted
    members: tuple[str, ...] | None = ()  # short names; None for all
    is_members_only: bool = False  # the page has its own docstring already


class Origin(Struct, frozen=True, kw_only=True):
    """An archive or a folder to read a manual from."""

    path: str
    parts: tuple[str, ...] = ()  # the only files and subfolders to read; without any, all
    folder: str | None = None  # where the docs are in it, if that is known
    is_all_docs: bool = False  # if it has no docs folder, it is one
    modules: dict[str, str] = {}  # each of the package's Python modules, and the folder that holds it
    files_url: str | None = None  # a file's address online is this and its path
    home_url: str | None = None


class GuidePage(Struct, frozen=True, kw_only=True):
    path: str  # the file in the docs' sources
    title: str
    markdown: str  # safe to show. Links to the manual's other pages are `guides:` addresses
    sections: tuple[Section, ...]
    anchors: dict[str, int] = {}  # every fragment that can be linked to, with its line
    references: tuple[Reference, ...] = ()
    stubs: tuple[Stub, ...] = ()
    is_changelog: bool = False  # release notes too
    online_url: str | None = None
