"""Tells whether a passage says what earlier ones did."""

_SHORTEST_LINE = 25  # characters. Shorter lines, such as fences and imports, recur by chance
_REPEATED_SHARE = 0.6


class SeenText:
    def __init__(self) -> None:
        self._lines: set[str] = set()

    def add(self, markdown: str) -> None:
        self._lines |= _lines_of(markdown)

    def has(self, markdown: str) -> bool:
        lines = _lines_of(markdown)
        return sum(map(len, lines & self._lines)) > _REPEATED_SHARE * sum(map(len, lines))


def _lines_of(markdown: str) -> set[str]:
    return {line for line in map(str.strip, markdown.split("\n")) if len(line) >= _SHORTEST_LINE}
