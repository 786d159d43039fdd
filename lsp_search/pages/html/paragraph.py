"""Gathers a paragraph's text. Its markup is kept apart, so the text is escaped once, and only if kept."""

from lsp_search.common.escape import code_span
from lsp_search.pages.html.model import MARK, BlockFrame, LayoutBlock, size_of

Place = tuple[list[str], int, int]


class ParagraphBuilder:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.linked = 0  # bytes of it that are in links
        self.card: str | None = None  # inside a link around whole blocks: its target, until that is written
        self._marks: list[str] = []
        self._code_size = 0

    def add_mark(self, markup: str) -> None:
        self.parts.append(MARK)
        self._marks.append(markup)

    def add_code(self, text: str) -> None:
        if not text or text.isspace():
            self.parts.append(text)
            return
        self.parts.append(" " * text[0].isspace() + MARK + " " * text[-1].isspace())
        self._marks.append(code_span(text))
        self._code_size += len(text)

    def place(self) -> Place:
        return self.parts, len(self.parts), len(self._marks)

    def wrap_since(self, place: Place, opening: str, closing: str) -> None:
        """Put markup around what was added since, inside any white space. Markup cannot span paragraphs."""
        parts, start, first_mark = place
        inner = "".join(parts[start:])
        if parts is self.parts and (text := inner.strip()):
            parts[start:] = [" " * inner[0].isspace() + MARK + text + MARK + " " * inner[-1].isspace()]
            self._marks.insert(first_mark, opening)
            self._marks.append(closing)

    def take(self, frames: tuple[BlockFrame, ...]) -> LayoutBlock | None:
        """End the paragraph, and return it unless it is blank."""
        text = " ".join("".join(self.parts).split())
        self.parts = []
        if not text:
            return None
        marks, size = self._marks, size_of(text) + self._code_size
        linked = min(size, self.linked) if self.card is None else size
        if self.card and "[" not in marks and text.count("[") == text.count("]"):
            text, marks, self.card = MARK + text + MARK, ["[", *marks, f"]({self.card})"], ""
        self._marks, self._code_size, self.linked = [], 0, 0
        return LayoutBlock("text", text, frames, size, linked, marks)
