"""Shows an entry as a page."""

import os
import re
import textwrap
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from lsp_search.common.escape import code_block, code_span, escape, link_target, one_line
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.context.stack import Package
from lsp_search.installed.checks.deprecation import is_deprecated
from lsp_search.installed.entry import Entry
from lsp_search.installed.lookup import Found, Lookup
from lsp_search.installed.names import Address, release_of, title_of, url_of
from lsp_search.installed.online import online_url
from lsp_search.installed.store.shard import Shard
from lsp_search.markup.convert import to_markdown
from lsp_search.markup.summary import summary

MAX_MEMBERS = 500
_LINES_BEFORE, _LINES_AFTER = 12, 6
_MEMBER_SUMMARY_CHARACTERS = 100
_WIDTH = 80
_PUNCTUATION = re.compile(r""""[^"]*"|'[^'&<>]*'|[-=]>|[][(){}<>,]""")
_LANGUAGES = {"python": "python", "npm": "typescript", "cargo": "rust", "go": "go"}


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
    return _page(url, lookup.origin(found), lookup) if found else None


def _page(url: str, found: Found, lookup: Lookup) -> Page:
    entry, package = found.entry, found.package
    source = os.path.normpath(Path(package.location or "", entry.path))
    has_source = bool(entry.path) and os.path.isfile(source)  # noqa: PTH113 (never raises)
    language = _LANGUAGES[package.ecosystem]
    if entry.kind == "error":
        raiser = lookup.find(entry.name)
        parts = [f"> {escape(entry.doc)}", _excerpt(source, entry.line, language) if has_source else ""]
        parts += _description(raiser.entry, language) if raiser and raiser.entry.kind != "module" else []
    else:
        parts = [*_description(entry, language), _members(lookup, found)]
    return Page(
        url=url,
        title=one_line(title_of(entry)),
        content="\n\n".join(filter(None, [f"**{escape(_release(package))}**", *parts])),
        notes=_notes(found),
        online_url=online_url(package, entry),
        source_path=source if has_source else None,
        source_line=entry.line if has_source else None,
    )


def _description(entry: Entry, language: str) -> list[str]:
    return [
        code_block(_wrapped(entry.signature), language) if entry.signature else "",
        to_markdown(entry.doc, entry.markup),
    ]


def _wrapped(signature: str) -> str:
    """A long signature gets a line for each parameter."""
    opening = signature.find("(") + 1
    if len(signature) <= _WIDTH or "\n" in signature or not opening:
        return signature
    parameters, start, depth = [], opening, 1
    for token in _PUNCTUATION.finditer(signature, opening):
        depth += (token[0] in "([{<") - (token[0] in ")]}>")
        if (token[0] == "," and depth == 1) or depth == 0:
            parameters.append(signature[start : token.start()].strip())
            start = token.end()
        if depth == 0 and token[0] == ")" and len(parameters) > 1:
            listed = "".join(f"    {parameter},\n" for parameter in parameters if parameter)
            return f"{signature[:opening]}\n{listed}{signature[token.start() :]}"
        if depth == 0:
            break
    return signature


def _release(package: Package) -> str:
    return f"{package.name} {package.version or ''}".strip()


def _notes(found: Found) -> tuple[Message, ...]:
    entry, package = found.entry, found.package
    if not is_deprecated(found):
        return ()
    return (message("{name} is deprecated in {package}.", name=title_of(entry), package=_release(package)),)


def _members(lookup: Lookup, container: Found) -> str:
    if container.entry.kind not in ("module", "class", "type"):
        return ""
    contents = sorted(lookup.contents(container).items(), key=lambda pair: pair[0].lower())
    lines = []
    for short, member in [pair for pair in contents if not pair[0].startswith("_")][:MAX_MEMBERS]:
        about = escape(one_line(summary(member.entry.doc, member.entry.markup), _MEMBER_SUMMARY_CHARACTERS))
        link = f"[{code_span(short)}]({link_target(url_of(member.package, member.entry))})"
        lines.append(f"- {link}: {about}" if about else f"- {link}")
    return "---\n\n" + "\n".join(lines) if lines else ""


def _excerpt(source: str, line: int, language: str) -> str:
    try:
        with Path(source).open(encoding="utf-8-sig", errors="replace") as file:
            lines = islice(file, max(0, line - _LINES_BEFORE), line + _LINES_AFTER)
            return code_block(textwrap.dedent("".join(lines)), language)
    except OSError:
        return ""
