"""What a converter notes about a page while it writes the page's Markdown.

Each note stands in the text as a paragraph that holds its number, until `outline.py` replaces it. A link
within the manual is written to the host `HERE`, until `links.py` finds what it means.
"""

import re
from urllib.parse import quote

from msgspec import Struct

HERE = "https://guide.invalid/"
MARK = re.compile("\ufdd0([0-9]+)\ufdd1")  # characters that Unicode keeps for a program's own use


class HeadingMark(Struct, frozen=True):
    level: int
    markdown: str
    title: str  # plain text
    anchor: str


class AnchorMark(Struct, frozen=True):
    """A label or index entry, for the heading or paragraph that follows."""

    anchor: str = ""
    label: str = ""  # by which other pages refer to it
    names: tuple[str, ...] = ()


class DefinitionMark(Struct, frozen=True, kw_only=True):
    kind: str  # the directive: `setting`, `method`
    name: str  # in full
    names: tuple[str, ...]  # the one to show first
    signature: str
    anchor: str
    depth: int = 0  # how many definitions it is inside
    may_be_label: bool = False  # it has no text of its own, so it may only name the heading that follows


class StubMark(Struct, frozen=True):
    name: str
    members: tuple[str, ...] | None = ()
    is_members_only: bool = False


Mark = HeadingMark | AnchorMark | DefinitionMark | StubMark


class Marks(list[Mark]):
    def add(self, mark: Mark) -> str:
        """What stands for it in the text."""
        self.append(mark)
        return f"\ufdd0{len(self) - 1}\ufdd1"


def cross_reference(markdown: str, role: str, target: str, *, takes_title: bool = False) -> str:
    """A link by name. With `takes_title`, the title of what it finds replaces its text."""
    return f"[{markdown}]({HERE}?{role}{'!' if takes_title else ''}={quote(target, errors='ignore')})"
