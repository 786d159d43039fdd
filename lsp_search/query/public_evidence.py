"""Finds names that no list holds, but that the error itself shows to be a public tool's or library's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsp_search.common.words import identifier_parts
from lsp_search.query import lexicon
from lsp_search.query.frames import StackFrame
from lsp_search.query.names import PublicNames
from lsp_search.query.origin import Library
from lsp_search.query.own_errors import statement_of
from lsp_search.query.package_source import InManual, defined_by, is_genuine, mentions
from lsp_search.query.source_files import declared_in, read
from lsp_search.query.tools import pattern, rules
from lsp_search.query.workspace import MAX_FILE_BYTES

_IMPORT = re.compile(r"(?:from [\w.]+ )?import (\w+(?:, \w+)*)")
_CODE = re.compile(r"^[Cc]ode: ([A-Z][A-Za-z_]+)$")
_OF_NOTHING = re.compile(r"\((?:reading|setting) '(\w+)'\)")  # a member of `null` or `undefined`
_CALLED = re.compile(r"(\w+)\(")
_OWNERS_READ = 12  # libraries in which the owner of a missing name is looked for
_LIKELY = 3  # libraries that are asked about a name when nothing shows whose it is


class Missing(NamedTuple):
    """A name that was looked for in vain."""

    name: str
    owner: str | None  # the module, class or function that it was asked of
    is_of_module: bool
    is_keyword: bool
    library: Library | None  # the owner's, if that is public


def find_missing(line: str, names: PublicNames) -> Missing | None:
    found = next(filter(None, (re.search(rule, line) for rule in rules("asked"))), None)
    if not found:
        return None
    groups = found.groupdict()
    name, module, owner = groups.get("name") or groups["keyword"], groups.get("module"), groups.get("owner")
    if module:
        module = module if names.origins.library(module) else names.imported.get(module, module)
        library = names.origins.library(module) if names.is_public_module(module) else None
        if library and not library.package and re.split("[./]", module)[0] in names.workspace.modules:
            library = None  # the workspace's own `config`, not the package of that name
    elif owner:
        owner = names.imported.get(owner, owner) if " is not a " in found[0] else owner
        library = _library_of(owner, names)
    else:
        library = names.origins.library(name) if re.search("[./:]", name) else None
    return Missing(name, module or owner, bool(module), "keyword" in groups, library)


def is_public_missing(
    missing: Missing, statement: str, names: PublicNames, in_manual: InManual | None
) -> bool:
    """`statement` is the user's line that failed."""
    name, library = missing.name, missing.library
    if not name.isidentifier():  # a submodule, which another version of the library may have had
        parts = re.split(r"\W+", name)[1:]
        is_own = (
            names.is_suspect(part) or names.defines(part) for part in parts if not lexicon.is_common(part)
        )
        return bool(library and library.package) and not any(is_own)
    is_owner_public = library or missing.owner in lexicon.group("names")
    if is_owner_public and names.is_standard(name, is_asked=True) and not names.is_suspect(name):
        return not names.is_own(name)
    if missing.owner and not library and not names.failing:
        return False
    libraries = [library] if library and library.name else names.failing[:1] or names.in_play[:_LIKELY]
    packages = [each.package for each in libraries if each.package and is_genuine(each.package)]

    def is_written(text: str) -> bool:
        return any(mentions(each, text) or bool(in_manual and in_manual(each, text)) for each in packages)

    is_domain = not lexicon.group("domain").isdisjoint(identifier_parts(name))
    if library and not is_domain:
        qualified = f"{(missing.owner or '').rpartition('.')[2]}.{name}"
        if any(name in defined_by(each) for each in packages) or is_written(qualified):
            return True
    # A module's member, a keyword and a method are code. An attribute may be a column or a key of the user's.
    is_code = missing.is_keyword or bool(re.search(rf"\.{name}\(|^@[\w.]+\.{name}\b", statement))
    is_asked = library and (
        missing.is_of_module or (is_code and (names.workspace.is_whole or names.is_plain(name)))
    )
    is_telling = not is_domain and not lexicon.is_word(name)
    if is_telling and not names.workspace.declares(name) and any(mentions(each, name) for each in packages):
        return True
    return bool(is_asked or (is_telling and is_written(name))) and not names.defines(name)


def shown_public(line: str, names: PublicNames) -> Iterator[str]:
    yield from filter(names.is_public_module, pattern("package").findall(line))
    asked = (name for name in _OF_NOTHING.findall(line) if not names.is_suspect(name))
    yield from (name for name in asked if names.is_standard(name, is_asked=True) and not names.is_own(name))
    yield from (code for code in _CODE.findall(line) if names.is_plain(code, common=True))
    yield from (match[match.lastindex or 0] for match in pattern("codes").finditer(line))
    for match in pattern("names").finditer(line):
        name = match[match.lastindex or 0]
        if names.is_plain(re.sub("^report|^clippy::|^maven-|.*/|-deps$", "", name)):
            yield name


def written_by_library(raised: str | None, frames: list[StackFrame], names: PublicNames) -> list[str]:
    """The class of an error that a public library raised, and what that library was importing."""
    if not frames or not frames[0].library or not frames[0].library.name:
        return []
    imported = _IMPORT.fullmatch(frames[0].statement)
    is_plain = (
        raised
        and raised.isidentifier()
        and names.is_plain(raised)
        and not (names.is_own(raised) or names.is_suspect(raised))
    )
    return [*([raised] if raised and is_plain else []), *(imported[1].split(", ") if imported else [])]


def failing_call(message: str, frames: list[StackFrame], names: PublicNames) -> list[str]:
    """What the user's code called, if the library's file that it led into defines it."""
    own = next((at for at, frame in enumerate(frames) if not frame.library), 0)
    if not own or not (entered := frames[own - 1]).public_file:
        return []
    called = _CALLED.findall(statement_of(frames[own], names.workspace))
    defined = declared_in(read(entered.public_file, MAX_FILE_BYTES)) if called else frozenset()
    telling = (
        name for name in called if name[0].isupper() or not lexicon.is_common(name) or f"{name}(" in message
    )
    return [name for name in telling if name in defined and not names.is_own(name)][:1]


def called_library(message: str, statement: str, names: PublicNames) -> Library | None:
    """A call with the wrong arguments fails in the user's own frame, and its message names the function."""
    calls = re.findall(r"(?<![\w.])((\w+)[\w.]*)\(", statement)
    roots = (root for call, root in calls if re.search(rf"\b{call.rpartition('.')[2]}\b", message))
    return next(filter(None, (names.origins.library(names.imported.get(root, "")) for root in roots)), None)


def _library_of(owner: str, names: PublicNames) -> Library | None:
    """Of a class or a function. A bare word such as `run` could be anyone's."""
    first = owner.partition(".")[0]
    if names.is_own(first):
        return None
    is_qualified = "." in owner or owner in names.imported.values()
    if library := names.origins.library(names.imported.get(first, owner if is_qualified else "")):
        return library
    if first.startswith("__") or (first.islower() and lexicon.is_word(first)):
        return next(
            (each for each in names.failing if each.package and first in defined_by(each.package)), None
        )
    known = lexicon.owner_of(first)
    if known == lexicon.STANDARD and first in lexicon.group("names"):
        return None  # `str` or `NoneType`: what is asked of these was meant for something else
    unlisted = None if known is None else names.origins.library(known) or Library("")
    if library := names.library_defining(first, _OWNERS_READ):
        names.shown_public.add(first)
    return library or unlisted
