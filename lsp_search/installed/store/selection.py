"""Chooses the packages of a project that are indexed and searched."""

import re
from collections.abc import Sequence, Set
from itertools import takewhile
from typing import NamedTuple

from lsp_search.context.stack import Package, Stack, Weight
from lsp_search.installed.names import described_by, is_standard, top_module
from lsp_search.installed.store.shard import Shard
from lsp_search.installed.store.shard_store import ShardStore
from lsp_search.known.ecosystems import READABLE
from lsp_search.known.technologies import ECOSYSTEMS
from lsp_search.query.question import ParsedError, Rewrite

MAX_PACKAGES = 400
MAX_TRANSITIVE = 100  # where programs seldom import them, a larger tree of small helpers only adds noise
_BASE_LEVELS = 3
# How urgent these are, on the scale of `Weight`.
_STANDARD, _WANTED = 0.9, 0.1
_NAME = re.compile(r"[\w-]+")


class PackageSelection(NamedTuple):
    imported: list[Package]  # by the file, with the standard library. They are the start of `first`.
    first: list[Package]  # those, what other files import, and the direct ones, with what they inherit from
    rest: list[Package]
    left_out: list[Package]  # by MAX_PACKAGES

    @property
    def packages(self) -> list[Package]:
        return self.first + self.rest


class PackageSelector:
    def __init__(self, store: ShardStore) -> None:
        self._store = store
        self._settled: tuple[object, PackageSelection] | None = None  # the last one that could grow no more

    def select(self, stack: Stack, error: ParsedError | None = None) -> PackageSelection:
        """It grows as packages are indexed and show what they inherit from."""
        blamed = error.package if error else None
        basis = stack.language, stack.items, stack.packages, blamed
        if (settled := self._settled) and settled[0] == basis:
            return settled[1]
        wanted = {blamed} if blamed else set()
        selection = select(stack, wanted)
        for _ in range(_BASE_LEVELS):
            if (bases := self._store.use(selection.first, _base_modules)) <= wanted:
                break
            wanted |= bases
            selection = select(stack, wanted)
        if len(self._store.records(selection.first)) == len(selection.first):
            self._settled = basis, selection
        return selection


def select(stack: Stack, wanted: Set[str] = frozenset()) -> PackageSelection:
    """The packages of the file's own ecosystem, or of all for a file that is in no such language.

    `wanted` are the names or modules of more packages that belong among the first.
    """
    own = ECOSYSTEMS.get(stack.language or "")
    ecosystems = READABLE.keys() & {own} if own else READABLE.keys()
    weights: dict[str, float] = {
        described_by(p): Weight.DECLARED for p in stack.packages if p.direct and not p.development
    }
    for item in stack.items:
        if item.package and (item.weight > Weight.DECLARED or not item.package.development):
            weights[described_by(item.package)] = max(item.weight, weights.get(described_by(item.package), 0))

    def urgency(package: Package) -> float:
        name = described_by(package)
        is_wanted = not wanted.isdisjoint((name, *package.modules))
        return max(weights.get(name, 0), _STANDARD * is_standard(package), _WANTED * is_wanted)

    # Typings come before the package that they describe, whose plain JavaScript says less.
    on_disk = [p for p in stack.packages if p.location and p.ecosystem in ecosystems]
    on_disk.sort(key=lambda p: (-urgency(p), not p.direct, described_by(p) == p.name))
    first = list(takewhile(urgency, on_disk))
    rest = on_disk[len(first) :]
    helpers = {p for p in on_disk if not (p.direct or READABLE[p.ecosystem].imports_transitive)}
    rest = [p for p in rest if p not in helpers] if len(helpers) > MAX_TRANSITIVE else rest
    left_out = (first + rest)[MAX_PACKAGES:]
    first, rest = first[:MAX_PACKAGES], rest[: max(0, MAX_PACKAGES - len(first))]
    return PackageSelection(
        list(takewhile(lambda p: urgency(p) >= Weight.IMPORTED, first)), first, rest, left_out
    )


def named_in(rewrite: Rewrite, packages: Sequence[Package]) -> list[Package]:
    """Those that the question names, or whose files an error's traceback goes through."""
    said = set(
        _NAME.findall(" ".join([rewrite.local, *(rewrite.error.files if rewrite.error else ())]).lower())
    )
    return [
        package
        for package in packages
        if any(
            top_module(name).rpartition("/")[2].lower() in said
            for name in (described_by(package), *package.modules)
        )
    ]


def _base_modules(shards: list[Shard]) -> set[str]:
    own = {module for shard in shards for module in shard.header.modules}
    return {module for shard in shards for module in shard.header.base_modules} - own
