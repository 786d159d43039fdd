"""Tells which library an import or a name belongs to."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from lsp_search.common.messages import message
from lsp_search.context.disk import listing
from lsp_search.context.ecosystems.jvm.artifacts import named_by
from lsp_search.context.facts import Import, short_name
from lsp_search.context.languages import Language
from lsp_search.context.origins import make_package
from lsp_search.context.project import Project
from lsp_search.context.references import CursorReference
from lsp_search.context.stack import Package, StackItem, Subject, Weight
from lsp_search.known.technologies import Technology, for_import, for_package

_NPM_NAME = re.compile(r"(?:@[^/]+/)?[^/@?]*")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


class ImportedLibrary(NamedTuple):
    name: str
    package: Package | None  # None if its origin is unknown

    @property
    def is_public(self) -> bool:
        return self.package is not None and self.package.public

    @property
    def is_standard(self) -> bool:
        return self.package is not None and self.package.standard


class ImportResolver(NamedTuple):
    """For the imports of one file."""

    project: Project
    language: Language
    file: Path | None
    defined: frozenset[str]

    def library_of(self, imported: Import) -> ImportedLibrary | Literal["own"] | None:
        """None for a mention that is no library's."""
        module, language = self._plain(imported.module), self.language
        if imported.is_mention and module in self.defined:
            return None
        if self._is_own(module):
            return None if imported.is_mention else "own"
        package = self._provider(module, imported) or self._well_known(module)
        if package == "own":
            return None if imported.is_mention else "own"
        if package is None:
            return None if imported.is_mention else ImportedLibrary(self._top_of(module), None)
        if package.standard:
            parts = module.removeprefix("node:").split(language.module_separator)
            return ImportedLibrary(language.module_separator.join(parts[: language.standard_depth]), package)
        if package.name.startswith("golang.org/x/"):  # collections of unrelated packages
            return ImportedLibrary(short_name(module), package)
        return ImportedLibrary(item_name(package), package)

    def frameworks_over(self, module: str) -> Iterator[ImportedLibrary]:
        """Those of the project that bring the imported one along: Spring Boot for Spring."""
        base = for_import(self.language.name, module) if self.language.ecosystem == "maven" else None
        inside = tuple(f"{name}." for name in base.imports) if base and base.kind == "framework" else ()
        for known in self.project.by_technology if inside else ():
            if known.kind == "framework" and known.is_lockstep and known.imports[0].startswith(inside):
                yield ImportedLibrary(known.name, self._whole(known))

    def full_name(self, imported: Import) -> str:
        return self._plain(imported.target or imported.module).removeprefix("node:")

    def subject(self, reference: CursorReference, imports: Iterable[Import]) -> Subject | None:
        imported, members = reference.imported, reference.parts[1:]
        if imported is None and reference.parts:
            # A real import wins over a mention, and a later one over an earlier one.
            binding = [found for found in imports if found.local == reference.parts[0]]
            imported = max(reversed(binding), key=lambda found: not found.is_mention, default=None)
        if imported is None:
            return None
        module = self._plain(imported.module)
        if imported.local and self.language.ecosystem in ("maven", "nuget", "composer", "cargo"):
            module = module.rpartition(self.language.module_separator)[0] or module  # the path ends in a type
        elif self.language.ecosystem == "python":
            module = min(module, imported.target or module, key=len)  # `import os.path` binds `os`
        path = self._plain(imported.target or imported.module), *members
        name = self.language.member_separator.join(path)
        may_go_deeper = self.language.ecosystem == "python" or imported.is_mention  # than the import
        if may_go_deeper and self.language.module_separator in name:
            imported = imported._replace(module=name)
        library = self.library_of(imported)
        if not isinstance(library, ImportedLibrary):
            return None
        version = self.project.version_of(library.package)
        item = StackItem(
            library.name, "library", message("under the cursor"), version, Weight.FOCUS, library.package
        )
        return Subject(
            name=name.removeprefix("node:"),
            item=item,
            member=name.removeprefix(module).strip(".:\\") if name.startswith(module) else "",
            is_import=reference.imported is not None,
        )

    def _plain(self, module: str) -> str:
        if self.language.ecosystem != "npm":
            return module
        bare = module.removeprefix("node:").removeprefix("npm:")
        standard = self.project.standard
        return module if standard and module in standard.modules else bare

    def _is_own(self, module: str) -> bool:
        language = self.language
        if language.own_modules and re.match(language.own_modules, module):
            return True
        top = module.partition(language.module_separator)[0]
        if language.name == "rust":  # `mod x;` or an enum
            crate = self.project.provider(top, "::")
            return top in self.defined and not (
                isinstance(crate, Package) and (crate.direct or crate.standard)
            )
        if language.name != "python" or self.file is None or self.file.stem == top:
            return False
        # A script imports its neighbours before anything else. A module of a package does not.
        beside = listing(str(self.file.parent))
        if "__init__.py" in beside:
            return False
        return f"{top}.py" in beside or (
            top in beside and "__init__.py" in listing(str(self.file.with_name(top)))
        )

    def _provider(self, module: str, imported: Import) -> Package | Literal["own"] | None:
        separator = self.language.module_separator
        if self.language.name == "python" and imported.target and imported.target.startswith(module):
            module = max(module, imported.target, key=len)  # `from google.cloud import storage`
        if self.language.name == "ruby" and imported.is_mention:  # `ActiveRecord` is `active_record`
            snake = _WORD_START.sub("_", module).lower()
            found = self.project.provider(snake, "/") or self.project.provider(module.lower(), "/")
            return None if isinstance(found, Package) and found.standard else found
        return self.project.provider(module, separator)

    def _well_known(self, module: str) -> Package | None:
        ecosystem = self.language.ecosystem
        if ecosystem == "npm":
            module = self._top_of(module)
            if for_package("npm", module):
                unlisted = make_package("npm", module, None, "unknown", modules=(module,))
                return self.project.named(module) or unlisted
        known = for_import("javascript" if ecosystem == "npm" else self.language.name, module)
        if known is None:
            return None
        if ecosystem == "other" or not known.packages:
            return Package(ecosystem=ecosystem, name=known.name, public=True)
        declared, main = self.project.by_technology.get(known, []), known.packages[0]
        if ecosystem == "maven":
            return named_by(module, known, declared) or self._whole(known)
        if ecosystem == "nuget":  # a package has the namespace of its name, so the project has none for this
            return self.project.named(main) or self._whole(known)
        return self.project.named(main) or next(iter(declared), None) or self._whole(known)

    def _whole(self, known: Technology) -> Package:
        """A technology, where nothing shows which of its packages is meant."""
        main, ecosystem = known.packages[0], self.language.ecosystem
        versions = {package.version for package in self.project.by_technology.get(known, ())} - {None}
        return Package(
            ecosystem=ecosystem,
            name=known.name if main.endswith("*") else main,
            version=versions.pop() if known.is_lockstep and len(versions) == 1 else None,
            public=True,
            modules=known.imports,
        )

    def _top_of(self, module: str) -> str:
        if self.language.ecosystem == "npm":
            found = _NPM_NAME.match(module)
            return found[0] if found and found[0] else module
        if self.language.ecosystem in ("go", "maven", "nuget"):
            return module
        return module.partition(self.language.module_separator)[0]


def item_name(package: Package) -> str:
    """What people call a package: `gin`, not `github.com/gin-gonic/gin`."""
    if package.ecosystem == "go":
        if package.name.startswith("golang.org/x/"):
            return package.name.removeprefix("golang.org/")
        return short_name(package.name) if package.public else package.name
    if package.ecosystem == "maven":
        return package.name.rpartition(":")[2]
    return package.name.lower() if package.ecosystem == "python" else package.name
