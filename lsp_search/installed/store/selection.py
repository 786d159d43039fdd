"""Chooses the packages of a project that are indexed and searched."""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from lsp_search.context.stack import Package, Stack
from lsp_search.installed.names import described_by as described_by
from lsp_search.installed.names import is_standard
from lsp_search.known.ecosystems import READABLE
from lsp_search.known.technologies import ECOSYSTEMS

MAX_PACKAGES = 400
MAX_TRANSITIVE = 100  # where programs seldom import them, a larger tree of small helpers only adds noise


class PackageSelection(NamedTuple):
    first: list[Package]  # standard (it takes longest), imported and direct, in that order
    rest: list[Package]
    left_out: int  # by MAX_PACKAGES

    @property
    def packages(self) -> list[Package]:
        return self.first + self.rest


def select(stack: Stack, base_modules: Iterable[str] = ()) -> PackageSelection:
    """The packages of the file's own ecosystem, or of all for a file that is in no such language.

    `base_modules` are the modules that hold the real definitions of what the first packages offer.
    """
    own = ECOSYSTEMS.get(stack.language or "")
    ecosystems = READABLE.keys() & {own} if own else READABLE.keys()
    weights = {
        described_by(package): 0.2 for package in stack.packages if package.direct and not package.development
    }
    for item in stack.items:
        if item.package and (item.weight > 0.2 or not item.package.development):
            weights[described_by(item.package)] = max(item.weight, weights.get(described_by(item.package), 0))
    needed = set(base_modules)

    def urgency(package: Package) -> float:
        is_needed = needed and not needed.isdisjoint((described_by(package), *package.modules))
        return max(weights.get(described_by(package), 0), 0.9 * is_standard(package), 0.1 * bool(is_needed))

    # Typings come before the package that they describe, whose plain JavaScript says less.
    on_disk = [p for p in stack.packages if p.location and p.ecosystem in ecosystems]
    on_disk.sort(
        key=lambda package: (-urgency(package), not package.direct, described_by(package) == package.name)
    )
    first = list(takewhile(urgency, on_disk))
    rest = on_disk[len(first) :]
    importable = [p for p in rest if p.direct or READABLE[p.ecosystem].imports_transitive]
    rest = importable if len(rest) - len(importable) > MAX_TRANSITIVE else rest
    room = max(0, MAX_PACKAGES - len(first))
    return PackageSelection(first[:MAX_PACKAGES], rest[:room], max(0, len(first) + len(rest) - MAX_PACKAGES))
