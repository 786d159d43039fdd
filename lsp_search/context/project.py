"""What a manifest, its lockfile and the installed packages say about one app."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

import rtoml

from lsp_search.common.messages import Message, message
from lsp_search.context.stack import Package, Split
from lsp_search.known.ecosystems import Ecosystem
from lsp_search.known.technologies import Technology, for_package

MAX_NAME_PARTS = 32
_MAX_MISMATCHES = 5  # that are named one by one
_EXACT_VERSION = re.compile(r"\d+(?:\.\d+)*")


@dataclass(frozen=True, kw_only=True)
class Project:
    dependencies: tuple[Package, ...] = ()
    standard: Package | None = None
    language_versions: Mapping[str, str | None] = field(default_factory=dict)
    own_modules: Iterable[str] = ()  # what the workspace's own code is imported by
    own_names: Iterable[str] = ()  # of the project and the other members of its workspace
    # Modules that `Package.modules` is too coarse for, such as `google.protobuf`.
    submodules: Mapping[str, Package] = field(default_factory=dict)
    # A Python that many projects share has packages that this one does not list. They count only when used.
    unlisted: frozenset[str] = frozenset()
    requires: Mapping[str, list[str]] = field(default_factory=dict)  # there, what each package needs
    splits: tuple[Split, ...] = ()
    private_names_error: Message | None = None

    @cached_property
    def packages(self) -> tuple[Package, ...]:
        used = tuple(package for package in self.dependencies if package.name not in self._spare)
        return (self.standard, *used) if self.standard else used

    def unlisted_packages(self, words: set[str]) -> tuple[Package, ...]:
        """Those outside `packages` that these lower-case words name, with what they need."""
        spare = [package for package in self.dependencies if package.name in self._spare]
        named = (p.name for p in spare if not words.isdisjoint(map(str.lower, (p.name, *p.modules))))
        wanted = self._with_requirements(named)
        return tuple(package for package in spare if package.name in wanted)

    @cached_property
    def direct(self) -> tuple[Package, ...]:
        return tuple(package for package in self.dependencies if package.direct)

    @cached_property
    def private_names(self) -> frozenset[str]:
        names = {*self.own_modules, *self.own_names}
        public = {name for p in self.packages if p.public for name in (p.name, *p.modules)}
        for package in self.packages:
            if not package.public:
                names.update(name for name in (package.name, *package.modules) if name not in public)
        return frozenset(filter(None, names))

    def version_of(self, package: Package | None) -> str | None:
        """A standard library goes by the project's language version, whichever copy of it is on disk."""
        if package is None:
            return None
        if package.standard and package.ecosystem != "nuget":  # .NET is numbered apart from C#
            return self.language_versions.get(package.name)
        return package.version

    def named(self, name: str) -> Package | None:
        return self._by_name.get(name.lower())

    @cached_property
    def by_technology(self) -> dict[Technology, list[Package]]:
        """The well-known technologies that the project asks for, or for Maven and NuGet has at all."""
        found: dict[Technology, list[Package]] = {}
        for package in self.dependencies:
            is_used = package.direct or package.ecosystem in ("maven", "nuget")
            if is_used and (known := for_package(package.ecosystem, package.name)):
                found.setdefault(known, []).append(package)
        return found

    def provider(self, module: str, separator: str) -> Package | Literal["own"] | None:
        parts = module.split(separator, MAX_NAME_PARTS)
        prefixes = (separator.join(parts[:count]) for count in range(len(parts), 0, -1))
        return next((self._providers[prefix] for prefix in prefixes if prefix in self._providers), None)

    def holder(self, file: str) -> Package | None:
        """The installed package that a file is part of."""
        folder, name = os.path.split(file)
        while name:
            if folder in self._site_folders:
                found = self.provider(file[len(folder) + 1 :].removesuffix(".py"), os.sep)
                return None if found == "own" else found
            if folder in self._by_location:
                return self._by_location[folder]
            folder, name = os.path.split(folder)
        return None

    def _with_requirements(self, names: Iterable[str]) -> set[str]:
        pending = list(names)
        seen = set(pending)
        for name in pending:
            fresh = set(self.requires.get(name, ())) - seen
            seen |= fresh
            pending += fresh
        return seen

    @cached_property
    def _spare(self) -> frozenset[str]:
        return self.unlisted - self._with_requirements(self.requires.keys() - self.unlisted)

    @cached_property
    def _providers(self) -> dict[str, Package | Literal["own"]]:
        # Later ones win: a package over its typings, a direct one over a transitive one or a test's.
        ordered = sorted(
            self.dependencies, key=lambda p: (not p.name.startswith("@types/"), p.direct, not p.development)
        )
        found: dict[str, Package | Literal["own"]] = {name: p for p in ordered for name in p.modules}
        for module in self.submodules:
            found.pop(module.partition(".")[0], None)
        found |= self.submodules
        if self.standard:
            found |= dict.fromkeys(self.standard.modules, self.standard)
        found |= dict.fromkeys(self.own_modules, "own")
        return found

    @cached_property
    def _by_name(self) -> dict[str, Package]:
        return {package.name.lower(): package for package in reversed(self.dependencies)}

    @cached_property
    def _by_location(self) -> dict[str, Package]:
        return {
            package.location: package for package in (*self.packages, *self.dependencies) if package.location
        }

    @cached_property
    def _site_folders(self) -> set[str]:
        return {path.rpartition(os.sep)[0] for path in self._by_location if path.endswith("-info")}


def standard_library(
    ecosystem: Ecosystem, language: str, version: str | None = None, location: str | None = None
) -> Package:
    """With the modules and addresses that `standard.toml` gives it."""
    row = _standard_libraries().get(language, {})
    return Package(
        ecosystem=ecosystem,
        name=language,
        version=version,
        public=True,
        origin="registry",
        standard=True,
        modules=tuple(row.get("modules", "").split()),
        location=location,
        docs_url=row.get("docs"),
        repository_url=row.get("repository"),
    )


def first_version(*texts: str | None) -> str | None:
    """The first number in the first text that has one: `>=3.11` gives `3.11`, `v20.1.0` gives `20.1.0`."""
    return next((found[0] for text in texts if (found := _EXACT_VERSION.search(text or ""))), None)


def mismatches(found: list[tuple[str, str, str]], lockfile: str) -> Iterator[Message]:
    """From each package's name, locked version and installed version."""
    for name, locked, installed in found[:_MAX_MISMATCHES]:
        yield message(
            "{name} {installed} is installed, but {file} has {locked}. The installed version is used.",
            name=name,
            installed=installed,
            file=Path(lockfile).name,
            locked=locked,
        )
    if len(found) > _MAX_MISMATCHES:
        yield message(
            "{count} more installed packages differ from {file}.",
            count=len(found) - _MAX_MISMATCHES,
            file=Path(lockfile).name,
        )


@cache
def _standard_libraries() -> dict[str, dict[str, str]]:
    return rtoml.load(Path(__file__).with_name("standard.toml"))
