"""Chooses the packages of a project that are indexed and searched."""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from lsp_search.context.stack import Package, Stack
from lsp_search.known.technologies import ECOSYSTEMS

MAX_PACKAGES = 400
# Python programs freely import what their dependencies brought along. Elsewhere that is rare or impossible,
# and a large tree of small helpers would only add noise.
MAX_TRANSITIVE = 100
_READABLE = {"python", "npm", "cargo", "go"}


class Selection(NamedTuple):
    first: list[Package]  # standard (it takes longest), imported and direct, in that order
    rest: list[Package]
    left_out: int  # by MAX_PACKAGES

    @property
    def packages(self) -> list[Package]:
        return self.first + self.rest


def select(stack: Stack, foundations: Iterable[str] = ()) -> Selection:
    """The packages of the file's own ecosystem, or of all four for a file that is in no such language.

    `foundations` are the modules that hold the real definitions of what the first packages offer.
    """
    own = ECOSYSTEMS.get(stack.language or "")
    ecosystems = _READABLE & {own} if own else _READABLE
    weights = {
        described_by(package): 0.2 for package in stack.packages if package.direct and not package.development
    }
    for item in stack.items:
        if item.package and (item.weight > 0.2 or not item.package.development):
            weights[described_by(item.package)] = max(item.weight, weights.get(described_by(item.package), 0))
    needed = set(foundations)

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
    if sum(package.ecosystem != "python" and not package.direct for package in rest) > MAX_TRANSITIVE:
        rest = [package for package in rest if package.ecosystem == "python" or package.direct]
    room = max(0, MAX_PACKAGES - len(first))
    return Selection(first[:MAX_PACKAGES], rest[:room], max(0, len(first) + len(rest) - MAX_PACKAGES))


def is_standard(package: Package) -> bool:
    return package.standard or package.name == "@types/node"


def described_by(package: Package) -> str:
    """The name of the package whose API this one holds: `@types/babel__core` describes `@babel/core`."""
    if not package.name.startswith("@types/"):
        return package.name
    name = package.name.removeprefix("@types/")
    return "@" + name.replace("__", "/") if "__" in name else name
