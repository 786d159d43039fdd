"""The entries of one Python distribution, or of the standard library."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from lsp_search.context.disk import peek
from lsp_search.context.ecosystems.python.distributions import metadata_file
from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.readers import guides
from lsp_search.installed.readers.files import MAX_FILES
from lsp_search.installed.readers.python import distribution, standard
from lsp_search.installed.readers.python.compiled import attach_compiled_docs, attach_unnamed_docs
from lsp_search.installed.readers.python.conventions import UNNAMED_DOCS
from lsp_search.installed.readers.python.distribution import ModuleFile, read_text
from lsp_search.installed.readers.python.entries import entries
from lsp_search.installed.readers.python.model import PythonModule
from lsp_search.installed.readers.python.naming import is_private
from lsp_search.installed.readers.python.outline import outline
from lsp_search.installed.readers.python.usage import Usage
from lsp_search.markup.kinds import Markup

MAX_SOURCE_CHARACTERS = 100_000_000  # of one package; the modules nearest its top are read first


def read(package: Package) -> Iterator[Entry]:
    location = Path(package.location or "")
    if package.standard:
        release = re.match(r"(\d+)\.(\d+)", package.version or "")
        version = (int(release[1]), int(release[2])) if release else sys.version_info[:2]
        files = [*distribution.modules_among(location, distribution.files_under(location))]
        files += standard.stub_files(version)
        files = [file for file in files if standard.is_library(file.module)]
        modules, usage = _outlines(files, location, version)
        modules["encodings"].scope.is_open = True
        standard.add_unlisted_methods(modules["builtins"])
        yield from entries(modules, usage, standard.own_doc)
    else:
        yield from read_modules(package, distribution.module_files(package))
        yield from _guides(package, location)


def read_modules(package: Package, files: list[ModuleFile]) -> Iterator[Entry]:
    return entries(*_outlines(files, Path(package.location or ""), None))


def _outlines(
    files: list[ModuleFile], location: Path, version: tuple[int, int] | None
) -> tuple[dict[str, PythonModule], Usage]:
    """`version` is given for the standard library alone, whose stubs can be trusted to be complete."""
    modules: dict[str, PythonModule] = {}
    usage = Usage()
    room = MAX_SOURCE_CHARACTERS
    # Sources come before their stubs, and compiled modules last.
    files = sorted(files, key=lambda f: (f.module.count("."), f.module, _is_compiled(f), f.path.suffix))
    for number, file in enumerate(files):
        module = _module(modules, file.module)
        module.is_package |= file.is_package
        if _is_compiled(file):
            attach_compiled_docs(module, file.path)
            if style := UNNAMED_DOCS.get(file.module):
                attach_unnamed_docs(modules[file.module.partition(".")[0]], file.path, style)
            continue
        source = read_text(file.path) if room > 0 and number < MAX_FILES else None
        if source is None:
            module.scope.is_open = True
            # The limit is named on the module's page or, since a private module has none, on the package's.
            named = modules[file.module.partition(".")[0]] if is_private(file.module) else module
            named.is_cut |= os.access(file.path, os.R_OK)
        else:
            room -= len(source)
            try:
                outline(module, source, _relative(file.path, location), version)
            except RecursionError:
                module.scope.is_open = True
            if file.path.suffix == ".py":
                usage.count(module, source)
    for module in modules.values():
        module.scope.is_open |= not module.has_source and version is None
        module.itself.in_stub = not module.has_source
    return modules, usage


def _module(modules: dict[str, PythonModule], name: str) -> PythonModule:
    """Its parents are made too, since a namespace package has no file."""
    if name not in modules:
        if parent := name.rpartition(".")[0]:
            _module(modules, parent).is_package = True
        modules[name] = PythonModule(name)
    return modules[name]


def _is_compiled(file: ModuleFile) -> bool:
    return file.path.suffix not in (".py", ".pyi")


def _relative(path: Path, location: Path) -> str:
    """What lies elsewhere, such as typeshed or a working copy, keeps its absolute path."""
    if str(path).startswith(str(location.parent)):
        return os.path.relpath(path, location)
    return str(path)


def _guides(package: Package, dist_info: Path) -> Iterator[Entry]:
    metadata = metadata_file(str(dist_info))
    headers, _, body = peek(metadata).partition("\n\n")
    markup: Markup = "markdown" if "text/markdown" in headers else "rst"
    for section in guides.sections(body, markup, package.name, os.path.relpath(metadata, dist_info)):
        section.line += headers.count("\n") + 2
        yield section
    for folder in (dist_info, dist_info / "licenses", *distribution.source_roots(package).values()):
        for section in guides.read_guides(folder, package.name):
            section.path = _relative(folder / section.path, dist_info)
            yield section
