"""Where a distribution's files are, and how a few of them are read again after an edit."""

from collections.abc import Collection, Iterator
from pathlib import Path

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.readers.python import distribution, reader


def roots(package: Package) -> list[str]:
    """Several distributions share a namespace package such as `google`, so it is no root itself."""
    location = Path(package.location or "")
    if package.standard:
        return [str(location)]
    files = distribution.module_files(package)
    folders = {file.path.parent for file in files if file.is_package}
    places = folders | {file.path for file in files if file.path.parent not in folders}
    if package.editable:  # new files may appear there
        places |= set(distribution.source_roots(package).values())
    tops = sorted(str(place) for place in places if places.isdisjoint(place.parents))
    return [str(location), *tops]


def read_again(package: Package, paths: Collection[str], names: Collection[str]) -> Iterator[Entry] | None:
    """The entries of these files and of a few others, or None if the whole package has to be read.

    `names` are what their entries were called before. The modules in those names pass them on.
    """
    files = distribution.module_files(package)
    edited = [file for file in files if str(file.path) in paths]
    if len(edited) < len(paths) or any(file.is_package for file in edited):
        return None
    around = {*names, *(file.module for file in edited)}
    modules = {name.rsplit(".", cut)[0] for name in around for cut in range(name.count(".") + 1)}
    return reader.read_modules(package, [file for file in files if file.module in modules])
