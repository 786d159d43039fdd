"""A Go module's or the standard library's importable packages, as `net/http.Client.Do`."""

import platform
import re
from collections import Counter
from collections.abc import Iterator

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.readers.files import PackageFiles
from lsp_search.installed.readers.go.declarations import GoPackage
from lsp_search.installed.readers.guides import read_guides
from lsp_search.installed.readers.raised import Patterns, RaisedErrors
from lsp_search.installed.readers.symbols import publish

_SYSTEMS = (
    "aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows"
    "|zos"
)
_PROCESSORS = "386|amd64|arm|arm64|loong64|mips(?:64)?(?:le)?|ppc|ppc64|ppc64le|riscv64|s390x|sparc64|wasm"
_PLATFORM_SUFFIX = re.compile(rf"(?:_({_SYSTEMS}))?(?:_({_PROCESSORS}))?\.go$")
_THIS_PLATFORM = {
    None,
    platform.system().lower(),
    "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "amd64",
}
# Its group matches in a file that other packages can import.
_HEADER = re.compile(rb"^(?://go:build (?:ignore\b|goexperiment\.)|package (?:main\b|(\w)))", re.MULTILINE)
_QUALIFIED = re.compile(r"\b[a-z]\w*+\.[A-Z]\w*")
_ERRORS = Patterns(
    # By convention a message that is built some other way starts with its package's name.
    message=re.compile(
        r'"(?:(?<=errors\.New\(")|(?<=Errorf\(")|(?<=panic\(")|(?=[a-z][\w/]{1,30}: \w))'
        r'((?:[^"\\\n]|\\.){12,1000}+)"'
    ),
    function=re.compile(r"func (?:\((?:\w+ )?\*?(\w+)[^)]*\) )?(\w+)|(?:var )?([Ee]rr\w+) +="),
)


def read(package: Package) -> Iterator[Entry]:
    if not package.location:
        return
    files = PackageFiles(package.location)
    errors = RaisedErrors(_ERRORS)
    entries: list[Entry] = []
    uses: Counter[str] = Counter()

    def is_importable(folder: str) -> bool:
        name = folder.rpartition("/")[2]
        is_private = name in ("internal", "testdata", "vendor") or name.startswith((".", "_"))
        return not (is_private or files.exists(f"{folder}/go.mod"))  # that one is another module

    for folder, names in files.walk(is_importable):
        import_path = folder if package.standard else f"{package.name}/{folder}".rstrip("/")
        sources = {
            path: source
            for path in (f"{folder}/{name}".lstrip("/") for name in _built_here(names))
            if (source := files.read(path)) and (header := _HEADER.search(source)) and header[1]
        }
        if import_path and sources:
            entries += _read_package(import_path, sources, errors)
        for source in sources.values():
            uses.update(set(_QUALIFIED.findall(source.decode())))
    for entry in entries:
        entry.uses = uses[entry.name.rpartition("/")[2]]
    yield from entries
    if not package.standard:
        yield from read_guides(package.location, package.name)


def _read_package(import_path: str, sources: dict[str, bytes], errors: RaisedErrors) -> Iterator[Entry]:
    declared = GoPackage(all_public=import_path == "builtin")
    for path, source in sources.items():
        declared.add_file(path, source)
        yield from errors.read(
            source.decode(), path, lambda function, _: f"{import_path}.{function}".rstrip(".")
        )
    short_name = declared.module.signature.removeprefix("package").strip()
    yield from publish([(import_path, declared.module), (short_name, declared.module)], "godoc")


def _built_here(names: list[str]) -> list[str]:
    """This platform's files, or all of them if the package is made for another."""
    suffixes = {
        name: set(found.groups())
        for name in names
        if not name.endswith("_test.go") and name[0] not in "._" and (found := _PLATFORM_SUFFIX.search(name))
    }
    return [name for name, suffix in suffixes.items() if suffix <= _THIS_PLATFORM] or list(suffixes)
