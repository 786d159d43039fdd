"""Chooses the packages of a project that are indexed and searched."""

from typing import NamedTuple

from lsp_search.context.stack import Package, Stack

MAX_PACKAGES = 400
# Python programs freely import what their dependencies brought along. Elsewhere that is rare or impossible,
# and a large tree of small helpers would only add noise.
MAX_TRANSITIVE = 100
_ECOSYSTEMS = {"python": "python", "javascript": "npm", "typescript": "npm", "rust": "cargo", "go": "go"}


class Selection(NamedTuple):
    first: list[Package]  # imported, standard and direct, in that order
    rest: list[Package]
    left_out: int  # by MAX_PACKAGES

    @property
    def packages(self) -> list[Package]:
        return self.first + self.rest


def select(stack: Stack) -> Selection:
    """The packages of the file's own ecosystem, or of all four for a file that has none."""
    own = _ECOSYSTEMS.get(stack.language or "")
    ecosystems = {own} if own else set(_ECOSYSTEMS.values())
    weights = {item.package.name: item.weight for item in reversed(stack.items) if item.package}
    direct = {package.name for package in stack.packages if package.direct}

    def urgency(package: Package) -> float:
        name = described_by(package)
        return max(weights.get(name, 0), 0.6 * package.standard, 0.1 * (package.direct or name in direct))

    on_disk = [p for p in stack.packages if p.location and p.ecosystem in ecosystems]
    first = sorted(filter(urgency, on_disk), key=urgency, reverse=True)
    rest = [package for package in on_disk if not urgency(package)]
    if sum(package.ecosystem != "python" for package in rest) > MAX_TRANSITIVE:
        rest = [package for package in rest if package.ecosystem == "python"]
    room = max(0, MAX_PACKAGES - len(first))
    return Selection(first[:MAX_PACKAGES], rest[:room], max(0, len(first) + len(rest) - MAX_PACKAGES))


def described_by(package: Package) -> str:
    """The name of the package whose API this one holds: `@types/babel__core` describes `@babel/core`."""
    if not package.name.startswith("@types/"):
        return package.name
    name = package.name.removeprefix("@types/")
    return "@" + name.replace("__", "/") if "__" in name else name
