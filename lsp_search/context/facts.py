"""What one match of a language's query says about a buffer.

A query may capture:

    @module   what is imported; with @member a name from it, with @alias the name that either gets here,
              with @root the first part of its name, where that is what the import binds
    @path     an import that binds its last part; it may hold groups and renames, as in `a::{b, c as d}`
    @address  the URL of a script or style sheet
    @mention  a name that counts as an import if a known library has it
    @name     a name that the buffer defines; with @value the expression or the type that it is given
    @statement  the whole import, so that the cursor is on it anywhere
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lsp_search.context.languages import Language

MAX_IMPORT_BYTES = 20_000
_HEAD = re.compile(r"(?:await |new |mut |try |[&*:\s])*+([\w$]++(?:(?:\.|::|->|\\)[\w$]++)*)")
_PATH_TOKEN = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)|[{},]|[^\s{},;\"`]+")
_KEYWORDS = {"import", "use", "static", "function", "const"}
_MAJOR_VERSION = re.compile(r"[./]v\d+$")
_CDN_PACKAGE = re.compile(
    r"//(?:cdn\.jsdelivr\.net/npm|unpkg\.com|esm\.sh|cdn\.skypack\.dev|[\w.]+/ajax/libs)/((?:@[\w.-]+/)?[\w.-]+)"
)
_FILE_STEM = re.compile(r"[a-z][a-z0-9]*(?:-[a-z]+)*")


class Import(NamedTuple):
    module: str
    local: str | None = None  # the name that it binds
    target: str | None = None  # what that name stands for
    is_mention: bool = False


class DefinedName(NamedTuple):
    name: str
    value: str | None  # the dotted name that its value or type begins with


Fact = Import | DefinedName


def facts_of(captured: Mapping[str, str], language: Language) -> Iterator[Fact]:
    if name := captured.get("name"):
        head = _HEAD.match(captured["value"]) if "value" in captured else None
        yield DefinedName(name.lstrip("$@:#"), head[1] if head else None)
    elif module := _module(captured.get("module", "")):
        member, root = captured.get("member"), captured.get("root")
        local = captured.get("alias") or member or root
        target = f"{module}{language.member_separator}{member}" if member else root or module
        yield Import(module, local, target if local else None)
    elif "path" in captured:
        yield from _paths(captured["path"], language.module_separator)
    elif "mention" in captured:
        yield Import(captured["mention"], captured["mention"], captured["mention"], is_mention=True)
    elif address := captured.get("address"):
        found = _CDN_PACKAGE.search(address)
        stem = _FILE_STEM.match(address.rpartition("/")[2])
        if found or stem:
            yield Import(found[1].removesuffix(".js") if found else stem[0] if stem else "", is_mention=True)


def distinct(imports: Iterable[Import]) -> tuple[Import, ...]:
    """Without those that others make needless or wrong: after `use std::time`, `time::now` is no mention."""
    unique = dict.fromkeys(imports)
    binding = [found for found in unique if found.local and not found.is_mention]
    bound, modules = {found.local for found in binding}, {found.module for found in binding}
    return tuple(
        found
        for found in unique
        if (found.local not in bound if found.is_mention else found.local or found.module not in modules)
    )


def short_name(path: str) -> str:
    """What Go calls a package: `gopkg.in/yaml.v3` is `yaml`, `github.com/redis/go-redis/v9` is `redis`."""
    name = _MAJOR_VERSION.sub("", path).rpartition("/")[2]
    return name.removeprefix("go-").removesuffix("-go").removesuffix(".go")


def _module(text: str) -> str:
    return "".join(text.strip("'\"`<>").split())


def _paths(text: str, separator: str) -> Iterator[Import]:
    prefixes, words = [""], list[str]()
    for token in (*_PATH_TOKEN.findall(text), ","):
        if token == "{":
            prefixes.append(prefixes[-1] + "".join(words))
            words = []
        elif token in (",", "}"):
            if words:
                yield _path(prefixes[-1], words, separator)
            words = []
            if token == "}" and len(prefixes) > 1:
                prefixes.pop()
        elif not token.startswith(("//", "/*")) and (words or token not in _KEYWORDS):
            words.append(token)


def _path(prefix: str, words: list[str], separator: str) -> Import:
    alias = words[-1] if len(words) > 2 and words[-2] == "as" else None
    path = (prefix + words[0]).removesuffix(f"{separator}self").strip(separator)
    if path.endswith("*"):
        return Import(path.rstrip("*").rstrip(separator))
    last = short_name(path) if separator == "/" else path.rpartition(separator)[2]
    return Import(path, alias or last, path)
