"""A buffer's facts with their places. An edit makes a new index and leaves the old one as it was."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain

from lsp_search.context.facts import MAX_IMPORT_BYTES, DefinedName, Fact, Import, distinct

Placed = tuple[int, int, Fact]  # its first and last byte


@dataclass(frozen=True)
class FactIndex:
    imports: tuple[Import, ...] = ()  # in the order of the text
    names: frozenset[str] = frozenset()
    # Three lists in step, ordered by start, so that an edit shifts plain numbers.
    _starts: list[int] = field(default_factory=list)
    _ends: list[int] = field(default_factory=list)
    _facts: list[Fact] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)

    def replaced(
        self, start: int, end: int, shift: int, found: list[Placed], *, keep_names: bool = False
    ) -> "FactIndex":
        """With what was found in a stretch of the new text, in place of all that touched that stretch."""
        starts, ends, facts = self._starts, self._ends, self._facts
        last = bisect_right(starts, end - shift)
        first = next((at for at, fact_end in enumerate(ends) if fact_end >= start), last)
        first = min(first, last, bisect_left(starts, min((low for low, _, _ in found), default=end + 1)))
        kept = [
            (min(starts[at], start), min(ends[at], start), facts[at])
            for at in range(first, last)
            if ends[at] < start or (keep_names and isinstance(facts[at], DefinedName))
        ]
        fresh = sorted(kept + found, key=lambda entry: entry[0])
        removed, added = facts[first:last], [fact for _, _, fact in fresh]
        facts = facts[:first] + added + facts[last:]
        imports, names, counts = self.imports, self.names, self._counts
        if _imports(removed) != _imports(added):
            imports = distinct(_imports(facts))
        if (before := _names(removed)) != (after := _names(added)):
            counts = counts.copy()
            counts.update(after)
            counts.subtract(before)
            for name in before:
                if not counts[name]:
                    del counts[name]
            names = frozenset(counts)
        return FactIndex(
            imports,
            names,
            starts[:first] + [low for low, _, _ in fresh] + [low + shift for low in starts[last:]],
            ends[:first] + [high for _, high, _ in fresh] + [high + shift for high in ends[last:]],
            facts,
            counts,
        )

    def imports_at(self, offset: int) -> list[Import]:
        """Those whose text holds this place, the narrowest first."""
        first, last = bisect_left(self._starts, offset - MAX_IMPORT_BYTES), bisect_right(self._starts, offset)
        around = [at for at in range(first, last) if self._ends[at] >= offset]
        around.sort(key=lambda at: self._ends[at] - self._starts[at])
        return [found for found in _imports([self._facts[at] for at in around]) if not found.is_mention]

    def value_of(self, name: str, offset: int, *, is_field: bool) -> tuple[str, int] | None:
        """What a name was last given before this place, and where. A field may also be given it later."""
        if name not in self.names:
            return None
        before = bisect_left(self._starts, offset)
        for at in chain(reversed(range(before)), range(before, len(self._facts)) if is_field else ()):
            fact = self._facts[at]
            is_around = self._starts[at] < offset < self._ends[at]
            if isinstance(fact, DefinedName) and fact.name == name and not is_around:
                if fact.value:
                    return fact.value, self._starts[at]
                if not is_field:
                    break
        return None


def _imports(facts: list[Fact]) -> list[Import]:
    return [fact for fact in facts if isinstance(fact, Import)]


def _names(facts: list[Fact]) -> list[str]:
    return [fact.name for fact in facts if isinstance(fact, DefinedName)]
