"""Replaces the marks in a converted page by its headings, and notes where each section and anchor is."""

import re
from collections.abc import Sequence

from msgspec import Struct

from lsp_search.common.escape import code_block, code_span, escape, escape_inline
from lsp_search.guides.model import SectionKind, Stub
from lsp_search.guides.reading.marks import MARK, AnchorMark, DefinitionMark, HeadingMark, Mark, StubMark

MAX_HEADING_SIGNATURE = 80

# A heading that is only a name from code: `build.target`, `--reload`, `useEffect(setup)`, `DEBUG_MODE`.
_CODE_HEADING = re.compile(
    r"`<?([^\s`(<>]+)(?:\(.*\)|>)?`|((?=\S*(?:[a-z][A-Z.]\w|_))[A-Za-z_][\w.]*)(?:\(.*\))?"
)
_GAP = re.compile(r"\n[ >]*\n[ >]+")


class Head(Struct):
    """Where a section starts."""

    level: int
    line: int
    title: str
    anchor: str
    kind: SectionKind = "section"
    names: tuple[str, ...] = ()


class LinkTarget(Struct, frozen=True):
    """What other pages can refer to by name."""

    kind: str  # `label`, or the directive that defines it
    name: str
    anchor: str
    title: str


class Outline:
    def __init__(self, text: str, marks: Sequence[Mark]) -> None:
        self.heads: list[Head] = []
        self.anchors: dict[str, int] = {}
        self.targets: list[LinkTarget] = []
        self.stubs: list[Stub] = []
        self._parts: list[str] = []
        self._line = 0
        self._level = 0  # of the last heading
        self._waiting: list[AnchorMark | DefinitionMark] = []  # for what comes next
        self._has_text = True  # since the last head
        self._parameters = ""  # of the last definition under that head
        before, *rest = MARK.split(text)
        self._write(before)
        is_nested = False
        for number, after in zip(rest[::2], rest[1::2], strict=True):
            is_nested = not before.endswith("\n") and (bool(before) or is_nested)
            if is_nested and self._parts:
                self._write(self._nested(marks[int(number)], after))
            else:
                self._place(marks[int(number)])
                self._write(after.lstrip("\n"))
            before = after
        self._settle()
        self.markdown = "".join(self._parts).rstrip()

    def unique(self, anchor: str, line: int) -> str:
        """Notes the anchor, with a number after it if it is taken."""
        free, count = anchor, 0
        while free in self.anchors or not free:
            count = (
                count + 1 if count < 20 else line + count
            )  # a changelog repeats one title for each release
            free = f"{anchor or 'id'}-{count}"
        self.anchors[free] = line
        return free

    def _place(self, mark: Mark) -> None:
        if isinstance(mark, HeadingMark):
            named = _CODE_HEADING.fullmatch(mark.markdown.replace("\\_", "_"))
            self._level = max(1, mark.level)
            self._start(mark.level, mark.markdown, mark.title, mark.anchor)
            if named:
                self.heads[-1].names += (named[1] or named[2],)
                self.heads[-1].kind = "definition" if len(self.heads) > 1 else "section"
        elif isinstance(mark, StubMark):
            self._settle()
            self.stubs.append(Stub(self._line, mark.name, mark.members, mark.is_members_only))
        elif isinstance(mark, AnchorMark) or (mark.may_be_label and not self._is_titled(mark)):
            self._waiting.append(mark)
        else:
            self._settle_definitions()
            self._define(mark)

    def _is_titled(self, mark: DefinitionMark) -> bool:
        """Whether the heading just above is this definition's own."""
        short = mark.names[0].rpartition(".")[2]
        return not self._has_text and short in re.split(r"[\s.,()]+", self.heads[-1].title)

    def _define(self, mark: DefinitionMark) -> None:
        level = self._level + 1 + mark.depth
        last = self.heads[-1] if self.heads else None
        is_alias = last and last.level == level and not self._has_text and mark.kind in ("term", "option")
        is_long = len(mark.signature) > MAX_HEADING_SIGNATURE
        shown = mark.names[0] if is_long else mark.signature
        parameters = mark.signature.partition("(")[2].rstrip(")")
        # `get(key)` directly above `aget(key)`: the text that follows describes both.
        is_variant = parameters and parameters == self._parameters and not self._has_text
        if is_alias or is_variant or self._is_titled(mark):
            is_long = mark.signature.rpartition(".")[2] not in self.heads[-1].title
        else:
            markdown = escape(shown) if mark.kind == "term" else code_span(shown)
            self._start(level, markdown, mark.names[0], mark.anchor)
        self._parameters = parameters
        self._attach(mark, self.heads[-1])
        if is_long:
            self._emit(
                (f"**{escape(shown)}**" if mark.kind == "term" else code_block(mark.signature, "python"))
                + "\n\n"
            )

    def _start(self, level: int, markdown: str, title: str, anchor: str) -> None:
        head = Head(level, self._line, title, self.unique(anchor, self._line))
        self.heads.append(head)
        for mark in self._waiting:
            self._attach(mark, head)
        self._waiting = []
        self._emit(f"{'#' * min(6, max(level, 2) if len(self.heads) > 1 else 1)} {markdown}\n\n")
        self._has_text, self._parameters = False, ""

    def _attach(self, mark: AnchorMark | DefinitionMark, head: Head | None, line: int | None = None) -> None:
        if head:
            head.names = tuple(dict.fromkeys([*head.names, *mark.names]))
        if mark.anchor:
            self.anchors.setdefault(mark.anchor, head.line if head and line is None else self._line)
        if isinstance(mark, DefinitionMark):
            self.targets += [
                LinkTarget(mark.kind, name, mark.anchor, "") for name in {mark.name, *mark.names}
            ]
            if head and line is None:
                head.kind = "definition"
        elif mark.label:
            self.targets.append(LinkTarget("label", mark.label, mark.anchor, head.title if head else ""))

    def _settle_definitions(self) -> None:
        """No heading came, so each is a section of its own."""
        definitions = [mark for mark in self._waiting if isinstance(mark, DefinitionMark)]
        self._waiting = [mark for mark in self._waiting if isinstance(mark, AnchorMark)]
        for mark in definitions:
            self._define(mark)

    def _settle(self) -> None:
        self._settle_definitions()
        for mark in self._waiting:
            self._attach(mark, self.heads[-1] if self.heads else None, self._line if self._has_text else None)
        self._waiting = []

    def _nested(self, mark: Mark, after: str) -> str:
        """Inside a list or a quote there can be no section, only an anchor."""
        if isinstance(mark, AnchorMark | DefinitionMark):
            self._attach(mark, self.heads[-1] if self.heads else None, self._line)
        if isinstance(mark, DefinitionMark):
            return f"**{code_span(mark.signature)}**{after}"
        if isinstance(mark, HeadingMark):
            self.anchors.setdefault(mark.anchor, self._line)
            return f"**{escape_inline(mark.title)}**{after}"
        gap = _GAP.match(after) if self._parts[-1].endswith(" ") else None
        return after[gap.end() :] if gap else after

    def _write(self, text: str) -> None:
        if text:
            self._settle()
            self._emit(text)
            self._has_text = True

    def _emit(self, text: str) -> None:
        self._parts.append(text)
        self._line += text.count("\n")
