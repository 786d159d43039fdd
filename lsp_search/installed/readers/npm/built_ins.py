"""JavaScript's and the DOM's built-ins, as `globalThis.Promise.all`, from TypeScript's `lib.*.d.ts` files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from lsp_search.installed.entry import Entry
from lsp_search.installed.readers.files import PackageFiles
from lsp_search.installed.readers.npm.program import Program
from lsp_search.installed.readers.symbols import publish

_FIRST = "lib/lib.es5.d.ts"
_LIBRARY = re.compile(r"lib\.(?:es|dom).*\.d\.ts")
# From version 7 the files lie in a package for the platform, inside this one or beside it.
_ELSEWHERE = ("node_modules/@typescript/typescript-*", "../@typescript/typescript-*")


def built_ins(location: str) -> Iterator[Entry]:
    own = Path(location).resolve()
    folders = [own, *(folder for pattern in _ELSEWHERE for folder in sorted(own.glob(pattern)))]
    if not (folder := next((folder for folder in folders if (folder / _FIRST).is_file()), None)):
        return
    program = Program(PackageFiles(folder), "typescript", {})
    names = [path.name for path in (folder / "lib").iterdir() if _LIBRARY.fullmatch(path.name)]
    for path in [_FIRST, *(f"lib/{name}" for name in sorted(names, key=lambda name: ("dom" in name, name)))]:
        program.module(path)
    # `Promise.all` is declared in `PromiseConstructor`. Without a name of its own, that lends its members.
    exports = program.globals.exports
    for name in [name for name in exports if name.endswith("Constructor")]:
        if name.removesuffix("Constructor") in exports:
            del exports[name]
    prefix = Path(os.path.relpath(folder, own))
    for entry in publish([("globalThis", program.globals)], "jsdoc"):
        entry.path = (prefix / entry.path).as_posix()
        yield entry
