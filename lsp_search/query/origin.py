"""Tells whether a module, namespace or package is public, and which library it is."""

import re
import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lsp_search.context.stack import Package, Stack
from lsp_search.known.technologies import ECOSYSTEMS, Technology, for_import, for_package, technology
from lsp_search.query import lexicon

_SEPARATOR = re.compile(r"::|[./\\]")
_MAX_DEPTH = 8
_PYTHON_MODULES = sys.stdlib_module_names - {"this"}
# Namespaces that are public, but name no library worth adding to a query.
_STANDARD_ROOTS = re.compile(
    r"""(?:javax?|jdk|sun|kotlin|scala|System|Microsoft|Swift|Foundation|oracle\.jdbc|redis\.clients|software\.amazon
      |com\.(?:sun|mysql|mongodb|android|amazonaws|microsoft\.sqlserver|alibaba\.(?:druid|fastjson2?|nacos))
      |org\.(?:apache|eclipse|gradle|postgresql|sqlite|h2|xml|w3c|json|yaml|codehaus|jetbrains)|io\.grpc)\.
    | (?:std|core|alloc|Errno|Net|PG|Mysql2|Gem|JSON|OpenSSL):: | node:""",
    re.VERBOSE,
)
_GITHUB = re.compile(
    r"(?:^|[/@+ ])(?:www\.)?(?:github\.com[/:]|github:)(?!sponsors/)([\w-]+/[\w.-]+?)(?:\.git)?(?:[/#?]|$)"
)


class Library(NamedTuple):
    name: str  # as people search for it; empty for a standard library
    tracker: str | None = None
    package: Package | None = None  # if the project has it


STANDARD_LIBRARY = Library("")


def github_repository(url: str | None) -> str | None:
    match = _GITHUB.search(url or "")
    return match[1] if match else None


@lru_cache(maxsize=1024)
def library_of_package(package: Package) -> Library:
    if package.standard:
        return STANDARD_LIBRARY._replace(package=package)
    known = for_package(package.ecosystem, package.name)
    name = search_word(known.name) if known else re.sub(r"/v\d+$", "", package.name)
    if not known and package.ecosystem in ("go", "maven"):
        name = re.split("[/:]", name)[-1]
    tracker = github_repository(package.repository_url) or github_repository(package.name)
    return Library(name, tracker, package)


def public_libraries(stack: Stack) -> list[Library]:
    """Those that the buffers and the manifest name, heaviest first."""
    packages = (item.package for item in stack.items if item.package)
    return [library_of_package(package) for package in packages if package.public and not package.standard]


def distinct(libraries: Iterable[Library | None]) -> list[Library]:
    """Each named library once, in its first place, as the entry that knows most of it."""
    by_name: dict[str, Library] = {}
    for library in libraries:
        if library and library.name:
            known = by_name.get(library.name, library)
            by_name[library.name] = Library(
                library.name, known.tracker or library.tracker, known.package or library.package
            )
    return list(by_name.values())


def search_word(name: str) -> str:
    """Nobody searches for `redis-py` or `selenium-python`."""
    return re.sub("-py(?:thon)?$", "", name)


class Origins:
    """What the project says of a package counts for more than a well-known name."""

    def __init__(self, stack: Stack, language: str | None) -> None:
        self._private = stack.private_names
        self._languages = list(dict.fromkeys([*filter(None, [language]), *ECOSYSTEMS, "cpp"]))
        self._packages: dict[str, Package] = {}
        for package in (*stack.packages, *(item.package for item in stack.items if item.package)):
            for name in () if package.standard else (package.name, *package.modules):
                if name not in self._packages or not package.public or self._packages[name].describes:
                    self._packages[name] = package

    def library(self, name: str) -> Library | None:
        """Of a package, or of anything under its modules. None if it is private or of unknown origin."""
        ends = [match.start() for match in _SEPARATOR.finditer(name)][:_MAX_DEPTH]
        prefixes = [name, *(name[:end] for end in reversed(ends))]
        for prefix in prefixes:
            if package := self._packages.get(prefix):
                return library_of_package(package) if package.public else None
        if prefixes[-1] in self._private:
            return None
        repository = self._repository(prefixes)
        if known := self._technology(name, prefixes):
            tracker = repository or (github_repository(name) if known.ecosystem == "go" else None)
            return (
                STANDARD_LIBRARY
                if known.kind in ("standard", "language")
                else Library(search_word(known.name), tracker)
            )
        if _STANDARD_ROOTS.match(name) and name.startswith(("com.", "org.")):  # org.apache.kafka
            tools = (technology(part) for part in reversed(name.split(".")[1:3]) if part != "apache")
            return next(
                (Library(tool.name) for tool in tools if tool and tool.kind == "tool"), STANDARD_LIBRARY
            )
        if _STANDARD_ROOTS.match(name) or prefixes[-1] in _PYTHON_MODULES:
            return STANDARD_LIBRARY
        if repository is None and prefixes[-1] not in lexicon.group("packages"):
            return None
        return Library(prefixes[-2] if name.startswith("@") and ends else prefixes[-1], repository or None)

    def is_private(self, module: str) -> bool:
        """On evidence, as against being merely unknown."""
        root = _SEPARATOR.split(module)[0]
        package = self._packages.get(module) or self._packages.get(root)
        return not package.public if package else root == "__main__"

    def _technology(self, name: str, prefixes: list[str]) -> Technology | None:
        snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", prefixes[-1]).lower()  # Ruby's ActiveRecord::Base
        for language in self._languages:
            found = for_import(language, snake if language == "ruby" and "::" in name else name)
            if found := found or for_package(ECOSYSTEMS.get(language, "npm"), name):
                return found
        return None

    def _repository(self, prefixes: list[str]) -> str | None:
        ecosystems = ("npm", "python") if ECOSYSTEMS.get(self._languages[0]) == "npm" else ("python", "npm")
        found = (
            lexicon.repository_of(ecosystem, prefix) for ecosystem in ecosystems for prefix in prefixes[-2:]
        )
        return next((repository for repository in found if repository is not None), None)
