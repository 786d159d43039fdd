"""Gives public names to what a package declares, however often and wherever it is re-exported."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from lsp_search.installed.entry import Entry, Kind
from lsp_search.installed.readers.guides import with_sections
from lsp_search.markup.kinds import Markup

MAX_NAMES = 120_000  # of one package, aliases included
MAX_DEPTH = 40  # of nested declarations, and of a chain of re-exports


@dataclass(eq=False, slots=True)
class Symbol:
    """One declaration. A language with re-exports overrides the methods to resolve them."""

    kind: Kind
    path: str = ""
    line: int = 0
    signature: str = ""
    doc: str = ""
    deprecated: bool = False
    is_open: bool = False
    is_cut: bool = False
    internal: bool = False
    # Tuples, since an empty one takes no memory, and a package can have 100,000 symbols.
    unlisted: tuple[str, ...] = ()  # names of members that were not read
    inherits: "tuple[Symbol | str, ...]" = ()  # a string names another package's
    declared: "dict[str, Symbol]" = field(default_factory=dict)

    def members(self) -> "Iterable[tuple[str, Symbol]]":
        return self.declared.items()

    def bases(self) -> "Iterable[Symbol | str]":
        return self.inherits

    def description(self, name: str) -> tuple[str, str]:
        """Its signature and docs, under this short name."""
        return self.signature, self.doc


def publish(roots: Iterable[tuple[str, Symbol]], markup: Markup) -> Iterator[Entry]:
    """An entry for each symbol that can be reached from a root. Its shortest name is its own."""
    names = _Names()
    for name, root in roots:
        names.add(name, root)
    while (waiting := next(filter(None, names.waiting), None)) and names.count < MAX_NAMES:
        symbol = waiting.popleft()
        entry = names.entries[symbol]
        for short, member in names.members_of(symbol):
            if member.kind == "attribute" and not (member.doc or member.bases() or member.members()):
                names.minor.setdefault(symbol, []).append(short)
                if not member.signature or symbol.kind != "module":
                    continue
            names.add(f"{entry.name}.{short}", member, internal=entry.internal or short.startswith("_"))
    for symbol in chain(*names.waiting):  # past the limit
        names.entries[symbol].is_open = True
        next(iter(names.entries.values())).is_cut = True
    for symbol, entry in names.entries.items():
        entry.markup = markup
        entry.other_members = (*names.minor.get(symbol, ()), *symbol.unlisted)
        entry.aliases = tuple(name for name in names.aliases.get(symbol, ()) if name != entry.name)
        yield from with_sections(entry)


class _Names:
    def __init__(self) -> None:
        self.entries: dict[Symbol, Entry] = {}
        self.aliases: dict[Symbol, dict[str, None]] = {}
        self.minor: dict[Symbol, list[str]] = {}  # undocumented fields and constants
        # Modules are walked first, so that it is known which bases have a name. Then classes, so that a
        # limit takes the fields of types before it takes methods.
        self.waiting: tuple[deque[Symbol], ...] = deque(), deque(), deque()
        self.count = 0

    def add(self, name: str, symbol: Symbol, internal: bool = False) -> None:
        self.count += 1
        if symbol in self.entries:
            self.aliases.setdefault(symbol, {})[name] = None
            return
        self.waiting[{"module": 0, "class": 1}.get(symbol.kind, 2)].append(symbol)
        signature, doc = symbol.description(name.rpartition(".")[2])
        self.entries[symbol] = Entry(
            name=name,
            kind=symbol.kind,
            doc=doc,
            signature=signature,
            path=symbol.path,
            line=symbol.line,
            deprecated=symbol.deprecated,
            is_cut=symbol.is_cut,
            internal=internal or symbol.internal,
        )

    def members_of(self, symbol: Symbol) -> list[tuple[str, Symbol]]:
        """Its own members and those of its private bases. Public bases are noted in its entry."""
        entry = self.entries[symbol]
        members = list(symbol.members())
        lineage, seen, bases = [symbol], {symbol}, []
        for current in lineage:
            for base in current.bases():
                if isinstance(base, str):
                    bases.append(base)
                elif (public := self.entries.get(base)) and (entry.internal or not public.internal):
                    bases.append(public.name)
                elif base not in seen and len(lineage) < MAX_DEPTH:
                    seen.add(base)
                    lineage.append(base)
                    entry.is_open |= base.is_open
                    taken = {short for short, _ in members}
                    members += (pair for pair in base.members() if pair[0] not in taken)
        entry.is_open |= symbol.is_open or len(lineage) >= MAX_DEPTH
        entry.bases = tuple(dict.fromkeys(bases))
        return members
