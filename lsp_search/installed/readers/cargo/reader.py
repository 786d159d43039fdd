"""A crate's public items under their public paths, as `tokio.sync.Mutex.lock`."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

import rtoml

from lsp_search.context.formats import setting_in
from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.readers.cargo.declarations import Crate
from lsp_search.installed.readers.files import PackageFiles
from lsp_search.installed.readers.guides import read_guides
from lsp_search.installed.readers.raised import Patterns, RaisedErrors
from lsp_search.installed.readers.symbols import publish

_ERRORS = Patterns(
    message=re.compile(
        r"(?:(?:panic!|bail!|anyhow!|format_err!|\.expect|#\[error|\.write_str|::custom|::other)\("
        r"|(?:write!|assert!|ensure!|Error::new)\((?:[^,;\"]{1,200}),"
        r"|ERR\w{0,30}: &(?:'static )?str =|on_unimplemented\(\s*+\w+ =)"
        r'\s*+"((?:[^"\\]|\\.){12,1000}+)"',
        re.DOTALL,
    ),
    function=re.compile(r'(?:pub\S* )?(?:const |async |unsafe |extern "C" )*(?:fn|enum) (\w+)'),
)
_STANDARD_CRATES = ("core", "alloc", "std")
_NO_MODULE = ("src", "lib", "mod", *_STANDARD_CRATES)
_TESTS = re.compile(r"^#\[cfg\((?:all\()?test\b.*\nmod \w+ \{", re.MULTILINE)


def read(package: Package) -> Iterator[Entry]:
    if not package.location:
        return
    files = PackageFiles(package.location)
    name, crate = ("std", _standard_library(files)) if package.standard else _library(files, package.name)
    public: dict[tuple[str, int], str] = {}
    for entry in publish([(name, crate.root)] if crate.sources else [], "rustdoc"):
        public.setdefault((entry.path, entry.line), entry.name)
        yield entry

    def name_of(path: str, function: str, line: int) -> str:
        modules = [part for part in path.removesuffix(".rs").split("/") if part not in _NO_MODULE]
        return public.get((path, line)) or ".".join([name, *modules, function]).rstrip(".")

    errors = RaisedErrors(_ERRORS)
    for path, source in crate.sources.items():
        yield from errors.read(_TESTS.split(source.decode(), 1)[0], path, partial(name_of, path))
    # Many crates include their README as the docs of their root.
    yield from (guide for guide in read_guides(package.location, name) if guide.doc not in crate.root.doc)


def _standard_library(files: PackageFiles) -> Crate:
    """`std`, most of which is passed on from the two crates beneath it."""
    crates: dict[str, Crate] = {}
    for name in _STANDARD_CRATES:
        crates[name] = Crate(files, f"{name}/src/lib.rs", {key: crate.root for key, crate in crates.items()})
    std = crates["std"]
    for crate in crates.values():
        std.sources |= crate.sources
        for primitive, methods in crate.primitives.items():
            for module in std.root.resolve((primitive,)):
                module.declared |= methods
    return std


def _library(files: PackageFiles, package: str) -> tuple[str, Crate]:
    """The name that it is imported by, and its items."""
    try:
        manifest = rtoml.loads((files.read("Cargo.toml") or b"").decode())
    except ValueError:
        manifest = {}
    root = posixpath.normpath(setting_in(manifest, "lib", "path") or "src/lib.rs")
    return setting_in(manifest, "lib", "name") or package.replace("-", "_"), Crate(files, root, {})
