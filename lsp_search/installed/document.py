"""Shows an entry as a page."""

import os
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from lsp_search.common.escape import code_block, code_span, escape, link_target, one_line
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.context.disk import peek
from lsp_search.context.stack import Package
from lsp_search.installed.checks.deprecation import is_deprecated
from lsp_search.installed.entry import Entry
from lsp_search.installed.lookup import Found, Lookup
from lsp_search.installed.names import Address, release_of, title_of, url_of
from lsp_search.installed.online import online_url
from lsp_search.installed.readers.syntax import block_comment_text
from lsp_search.installed.signatures import split_signature
from lsp_search.installed.store.shard import Shard
from lsp_search.known.ecosystems import READABLE
from lsp_search.markup.convert import to_markdown
from lsp_search.markup.summary import summary

MAX_MEMBERS = 500
PASSAGE_CHARACTERS = 2000  # of docs, and then to the end of the paragraph
_LINES_BEFORE, _LINES_AFTER = 12, 6
_MEMBER_SUMMARY_CHARACTERS = 100
_WIDTH = 80
_SIGNATURE_LINES = 4  # that a passage may open with
_LONGEST_COMMENT_LINES = 1000
_LONGEST_DECLARATION_LINES = 400
_GENERIC = re.compile(r"([\w$ ]+)<(.+)>\(")
_COMMENT = re.compile(r"^[ \t]*(?:/\*(?s:.*?)\*/|//.*)?\n", re.MULTILINE)
_CONSTRUCTOR = "constructor"


def page_at(url: str, address: Address, shards: Sequence[Shard]) -> Page | None:
    """The other shards supply what the addressed package inherits from them."""
    shard = next((shard for shard in shards if release_of(shard.package) == address.release), None)
    if shard is None:
        return None
    lookup = Lookup([shard, *(other for other in shards if other is not shard)])
    if address.line is None:
        found = lookup.find(address.name)
    else:
        entries = [e for e in map(shard.entry, shard.named(address.name)) if e.kind in ("section", "error")]
        entries.sort(key=lambda entry: abs(entry.line - (address.line or 0)))
        found = Found(entries[0], shard.package) if entries else None
    return _page(url, lookup.definition(found), lookup) if found else None


def passage_of(entry: Entry, package: Package) -> str:
    """The start of its page, from the entry alone."""
    if entry.kind == "error":
        return f"> {escape(entry.doc)}"
    end = entry.doc.find("\n\n", PASSAGE_CHARACTERS)
    docs = to_markdown(entry.doc[:end] if end > 0 else entry.doc, entry.markup)
    signature = "\n".join(_wrapped(overload, is_packed=True) for overload in entry.signature.split("\n"))
    parts = [_code(signature, package), docs]
    opening, _, rest = docs.partition("\n\n")
    if signature.count("\n") >= _SIGNATURE_LINES and opening[:1].isalpha():  # a hover shows few lines
        parts = [opening, parts[0], rest]
    return "\n\n".join(filter(None, parts))


def reference_of(lookup: Lookup, name: str) -> str | None:
    """The signature and docs of a dotted name, for a manual that leaves them to its docs generator."""
    found = lookup.find(name)
    found = found and lookup.origin(found)
    return _description(found.entry, found.package) if found else None


def members_of(lookup: Lookup, name: str) -> list[str]:
    """The dotted names of the documented members of a module or class, in the order of their source."""
    found = lookup.find(name)
    members = _public_members(lookup, lookup.origin(found)) if found else {}
    documented = sorted((m.entry.path, m.entry.line, short) for short, m in members.items() if m.entry.doc)
    return [f"{name}.{short}" for _, _, short in documented]


def _page(url: str, found: Found, lookup: Lookup) -> Page:
    entry, package = found.entry, found.package
    source = os.path.normpath(Path(os.path.realpath(package.location or ""), entry.path))
    has_source = bool(entry.path) and os.path.isfile(source)  # noqa: PTH113 (never raises)
    if entry.is_cut and entry.kind != "module" and (doc := _comment_above(source, entry.line)):
        entry = replace(entry, doc=doc, is_cut=False)
    if entry.kind == "error":
        raiser = lookup.find(entry.name)
        lines = _lines(source, entry.line - _LINES_BEFORE, entry.line + _LINES_AFTER)
        parts = [passage_of(entry, package), _code(textwrap.dedent(lines), package)]
        parts += [_description(raiser.entry, package)] if raiser and raiser.entry.kind != "module" else []
    else:
        if entry.kind == "type" and entry.other_members and (whole := _declaration(source, entry.line)):
            entry = replace(entry, signature=whole)
        parts = [_description(entry, package) or " ".join(map(code_span, entry.bases))]
        parts += [
            _description(each.entry, each.package) for each in lookup.types_of(found)[:1] if not entry.doc
        ]
        parts += [_constructor(lookup, found), *_members(lookup, found)]
    return Page(
        url=url,
        title=one_line(title_of(entry)),
        content="\n\n".join(filter(None, [f"**{escape(_release(package))}**", *parts])),
        notes=tuple(_notes(Found(entry, package))),
        online_url=online_url(package, entry),
        source_path=source if has_source else None,
        source_line=entry.line if has_source else None,
    )


def _code(text: str, package: Package) -> str:
    return code_block(text, READABLE[package.ecosystem].code_language) if text else ""


def _description(entry: Entry, package: Package) -> str:
    signature = "\n".join(map(_wrapped, entry.signature.split("\n")))
    return "\n\n".join(filter(None, (_code(signature, package), to_markdown(entry.doc, entry.markup))))


def _wrapped(signature: str, *, is_packed: bool = False) -> str:
    """A long signature gets a line for each parameter or, packed, for as many as fit."""
    opening, parameters, rest = split_signature(signature)
    if len(opening) > _WIDTH and (generic := _GENERIC.fullmatch(opening)):  # only name the type parameters
        names = (each.removeprefix("const ").split()[0] for each in split_signature(f"({generic[2]})")[1])
        opening = f"{generic[1]}<{', '.join(names)}>("
    if len(line := opening + ", ".join(parameters) + rest) <= _WIDTH or not parameters:
        return line
    lines = [opening]
    for parameter in parameters:
        if is_packed and lines[1:] and len(lines[-1]) + len(parameter) + 2 <= _WIDTH:
            lines[-1] += f" {parameter},"
        else:
            lines.append(f"    {parameter},")
    return "\n".join([*lines, rest])


def _release(package: Package) -> str:
    if package.describes and package.api_version:
        return f"{package.describes} {package.api_version}"
    return f"{package.name} {package.version or ''}".strip()


def _notes(found: Found) -> Iterator[Message]:
    name, release = title_of(found.entry), _release(found.package)
    if is_deprecated(found):
        yield message("{name} is deprecated in {package}.", name=name, package=release)
    if found.entry.is_cut:
        yield message(
            "{package} is too large to index whole. Some members or docs of {name} are only in its source.",
            name=name,
            package=release,
        )


def _constructor(lookup: Lookup, cls: Found) -> str:
    """Python's is part of the class's own entry."""
    found = lookup.find(f"{cls.entry.name}.{_CONSTRUCTOR}") if cls.entry.kind in ("class", "type") else None
    return _description(found.entry, found.package) if found else ""


def _public_members(lookup: Lookup, container: Found) -> dict[str, Found]:
    members = {
        short: member
        for short, member in sorted(lookup.contents(container).items(), key=lambda pair: pair[0].lower())
        if not short.startswith("_") and short != _CONSTRUCTOR
    }
    return {short: member for short, member in members.items() if not member.entry.internal} or members


def _members(lookup: Lookup, container: Found) -> Iterator[str]:
    """Its own documented members with what each does. The rest, and those of each base, by name alone."""
    if container.entry.kind not in ("module", "class", "type", "attribute"):
        return
    described, named = [], defaultdict(list)
    for short, member in islice(_public_members(lookup, container).items(), MAX_MEMBERS):
        entry, link = member.entry, _link(short, member)
        owner = entry.name.rpartition(".")[0]
        is_named_here = f"{container.entry.name}.{short}" in (entry.name, *entry.aliases)
        is_own = is_named_here or container.entry.kind in ("module", "attribute")
        about = summary(entry.doc, entry.markup) if is_own or entry.kind == "attribute" else ""
        if about:
            described.append(f"- {link}: {escape(one_line(about, _MEMBER_SUMMARY_CHARACTERS))}")
        else:
            named["" if is_own else owner].append(link)
    if described or named:
        yield "---"
    yield "\n".join(described)
    for owner, links in sorted(named.items()):
        base = lookup.find(owner) if owner else None
        yield (f"{_link(title_of(base.entry), base)}: " if base else "") + ", ".join(links)


def _link(text: str, found: Found) -> str:
    return f"[{code_span(text)}]({link_target(url_of(found.package, found.entry))})"


def _comment_above(source: str, line: int) -> str:
    """The whole of a JSDoc comment, of which the index keeps only the start."""
    above = _lines(source, line - _LONGEST_COMMENT_LINES, line).rstrip()
    start = above.rfind("/**\n")
    is_adjacent = start >= 0 and above.find("*/", start) == len(above) - 2
    return block_comment_text(above[start:]) if is_adjacent else ""


def _declaration(source: str, line: int) -> str:
    """A type with its fields, as its source has it, since those without docs are no entries."""
    text = _lines(source, line, line + _LONGEST_DECLARATION_LINES)
    block = re.match(r"([ \t]*)\S.*(?:[{<]\n|\n\1\s)(?:(?:\1[\s>].*)?\n)*\1\}", text)
    return textwrap.dedent(_COMMENT.sub("", block[0])) if block else ""


def _lines(source: str, start: int, end: int) -> str:
    return "".join(f"{line}\n" for line in peek(source).split("\n", end)[max(0, start) : end])
