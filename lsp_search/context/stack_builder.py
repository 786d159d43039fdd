"""Weighs what the buffers and the project say into a Stack."""

import re
from collections.abc import Iterable
from pathlib import Path

from lsp_search.common.messages import Message, message
from lsp_search.context.buffer import Contents
from lsp_search.context.facts import Import
from lsp_search.context.languages import Language
from lsp_search.context.libraries import ImportedLibrary, ImportResolver, item_name
from lsp_search.context.project import Project
from lsp_search.context.stack import Package, Stack, StackItem, Subject, Weight

_NAME = re.compile(r"(?<![\w$-])[\w$-]*\w")
_QUESTION_TAIL = 100_000  # characters
_NOT_NAMES = {"crate", "self", "super", "github", "gitlab", "com", "org", "js", "ts", "jsx", "tsx", "css"}


class StackBuilder:
    def __init__(self, project: Project, problems: Iterable[Message], question: str) -> None:
        # The end of a long log is where its last traceback stands.
        self._question = question[-_QUESTION_TAIL:] if project.unlisted else ""
        self._project = project
        self._problems = list(problems)
        self._items: dict[tuple[str, str], StackItem] = {}
        self._imports: dict[str, None] = {}
        self._imported_names: dict[str, str] = {}
        self._defined: list[frozenset[str]] = []
        self._private: set[str] = set()
        self._public: set[str] = set()
        self._private_names_error = project.private_names_error

    def add_language(self, language: Language, evidence: Message, weight: Weight = Weight.FOCUS) -> None:
        if language.name not in ("", "plaintext"):
            version = self._project.language_versions.get(language.name)
            self._add(StackItem(language.name, "language", evidence, version, weight))

    def add_current(self, contents: Contents, file: Path | None, name: str) -> None:
        self._problems += contents.problems
        self._imports |= dict.fromkeys(self._add_imports(contents, file, name, Weight.IMPORTED))

    def add_recent(self, contents: Contents, file: Path | None, name: str) -> None:
        self._add_imports(contents, file, name, Weight.RECENT)

    def add_names(self, contents: Contents) -> None:
        """Of any buffer of the user's own, related or not."""
        bound = {found.local for found in contents.imports if not found.is_mention}
        # `const fs = require("fs")` defines nothing of the user's.
        self._defined.append(contents.names if contents.names.isdisjoint(bound) else contents.names - bound)
        own = contents.language.own_modules
        for found in contents.imports:
            if own and re.match(own, found.module):
                self._private.update(_names_in(found))

    def add_package(self, package: Package, evidence: Message, weight: Weight) -> None:
        self._add_library(ImportedLibrary(item_name(package), package), evidence, weight)

    def add_manifest(self, manifest: str) -> None:
        evidence = message("listed in {file}", file=manifest)
        for package in self._project.direct:
            if ("language", package.name) not in self._items:  # TypeScript is a package too
                weight = Weight.DEVELOPMENT if package.development else Weight.DECLARED
                self.add_package(package, evidence, weight)

    def add_private(self, project: Project) -> None:
        """The names of a project in another language, in the same place."""
        self._private |= project.private_names
        self._private_names_error = self._private_names_error or project.private_names_error

    def finish(
        self, language: Language, root: str | None, subject: Subject | None = None, member: str | None = None
    ) -> Stack:
        if subject:
            self._add(subject.item)
        words = {name.lower() for _, name in self._items} | set(_NAME.findall(self._question.lower()))
        unlisted = self._project.unlisted_packages(words)
        self._private.update(name for p in unlisted if not p.public for name in (p.name, *p.modules))
        defined = frozenset[str]().union(*self._defined, self._private) - self._public
        private = self._project.private_names | defined
        return Stack(
            language=language.name if language.name not in ("", "plaintext") else None,
            items=tuple(sorted(self._items.values(), key=lambda item: -item.weight)),
            subject=subject,
            cursor_name=None if member in private else member,
            imports=tuple(self._imports),
            imported_names=tuple(self._imported_names.items()),
            packages=self._project.packages + unlisted,
            private_names=private,
            private_names_error=self._private_names_error,
            splits=self._project.splits,
            root=root,
            problems=tuple(self._problems),
        )

    def _add_imports(self, contents: Contents, file: Path | None, name: str, weight: Weight) -> list[str]:
        """Returns the modules that are really imported."""
        resolver = ImportResolver(self._project, contents.language, file, contents.names)
        evidence, modules = message("imported in {file}", file=name), []
        for found in contents.imports:
            library = resolver.library_of(found)
            if library is None or (found.is_mention and library != "own" and library.is_standard):
                continue
            modules.append(found.module)
            if library == "own":
                self._private.update(_names_in(found))
                continue
            if weight is Weight.IMPORTED and found.local and not found.is_mention:
                self._imported_names[found.local] = resolver.full_name(found)
            if not library.name.startswith("__"):
                self._add_library(library, evidence, weight)
            if library.is_public:
                self._public.update(_last_part(found))
                for framework in resolver.frameworks_over(found.module):
                    self._add_library(
                        framework, message("the project's {name} comes with it", name=library.name), weight
                    )
            else:
                self._private |= {library.name, found.module, *_last_part(found), found.local or found.module}
        return modules

    def _add_library(self, library: ImportedLibrary, evidence: Message, weight: Weight) -> None:
        name, package = library
        known = self._items.get(("library", name))
        if known and known.weight >= weight:
            return
        version = self._project.version_of(package)
        self._add(StackItem(name, "library", evidence, version, weight, package))
        if library.is_public and weight > Weight.DECLARED:
            self._public.add(name)
            if typings := self._project.named(f"@types/{name}"):
                self.add_package(
                    typings, message("the types of {name}", name=name), min(weight, Weight.RECENT)
                )

    def _add(self, item: StackItem) -> None:
        known = self._items.get((item.kind, item.name))
        if known is None or known.weight < item.weight:
            self._items[item.kind, item.name] = item


def _names_in(found: Import) -> list[str]:
    names = _NAME.findall(f"{found.module} {found.target or ''} {found.local or ''}")
    return [name for name in names if name not in _NOT_NAMES]


def _last_part(found: Import) -> list[str]:
    return _NAME.findall(found.target or "")[-1:]
