"""A read-only view of the indexed packages, by name."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec import Struct

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.store.shard import Shard

MAX_NAME_PARTS = 24
_CONTAINERS = ("module", "class", "type")
_NOT_APIS = ("section", "error")


class Found(Struct, frozen=True):
    entry: Entry
    package: Package


def _passes_on(entry: Entry) -> bool:
    return entry.kind == "attribute" and not (entry.doc or entry.signature) and len(entry.bases) == 1


class Lookup:
    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards
        self._found: dict[str, Found | None] = {}

    def find(self, name: str) -> Found | None:
        """The entry of a dotted name, through aliases at any level and through inheritance."""
        if name not in self._found and name.count(".") < MAX_NAME_PARTS:
            self._found[name] = None  # ends a cycle of bases
            self._found[name] = self._exact(name) or self._inherited(name)
        return self._found.get(name)

    def members(self, name: str) -> frozenset[str] | None:
        """Every short name that a module or class has, or None if some may be unknown."""
        found = self.find(name)
        if not found or found.entry.kind not in _CONTAINERS:
            return None
        names: set[str] = set()
        for owner in self.lineage(found):
            if owner is None or owner.entry.is_open or owner.entry.kind not in _CONTAINERS:
                return None
            names.update(owner.entry.other_members, (short for short, _, _ in self._children(owner)))
        return frozenset(names)

    def definition(self, found: Found) -> Found:
        """What another package defines, if this entry only passes it on."""
        lineage = takewhile(bool, self.lineage(found))
        return next((each for each in lineage if each and not _passes_on(each.entry)), found)

    def origin(self, found: Found) -> Found:
        """Its definition or, for a value with no docs of its own, its documented type."""
        found = self.definition(found)
        return next((each for each in self.types_of(found) if each.entry.doc and not found.entry.doc), found)

    def types_of(self, found: Found) -> list[Found]:
        """The type of a value, and the bases of that."""
        is_value = found.entry.kind == "attribute" and len(found.entry.bases) == 1
        return [*filter(None, self.lineage(found))][1:] if is_value else []

    def contents(self, container: Found) -> dict[str, Found]:
        """The entries of a module or class by short name, the inherited ones too."""
        entries: dict[str, Found] = {}
        for owner in filter(None, self.lineage(container)):
            for short, shard, number in self._children(owner):
                if short not in entries and (entry := shard.entry(number)).kind not in _NOT_APIS:
                    entries[short] = Found(entry, shard.package)
        return entries

    def _exact(self, name: str) -> Found | None:
        for shard in self._candidates(name):
            entries = [e for e in map(shard.entry, shard.named(name)) if e.kind not in _NOT_APIS]
            if entries:
                return Found(min(entries, key=lambda entry: entry.name != name), shard.package)
        return None

    def _inherited(self, name: str) -> Found | None:
        parent, _, short = name.rpartition(".")
        container = self.find(parent) if parent else None
        for owner in filter(None, self.lineage(container) if container else ()):
            if found := self._exact(f"{owner.entry.name}.{short}"):
                return found
        return None

    def lineage(self, found: Found) -> Iterator[Found | None]:
        """The entry and all its bases, nearest first, with None for a base that is not indexed."""
        waiting: list[Found | None] = [found]
        seen = set()
        for current in waiting:
            if current is None:
                yield None
            elif current.entry.name not in seen:
                seen.add(current.entry.name)
                yield current
                waiting += map(self.find, current.entry.bases)

    def _children(self, owner: Found) -> Iterator[tuple[str, Shard, int]]:
        for shard in self._candidates(owner.entry.name):
            for short, number in shard.children(owner.entry.name):
                yield short, shard, number

    def _candidates(self, name: str) -> Iterator[Shard]:
        return (shard for shard in self._shards if name.startswith(tuple(shard.header.modules)))
