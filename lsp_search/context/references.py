"""Reads the dotted name under the cursor. It works on the text, so that a half-typed line has one too."""

import re
from typing import NamedTuple

from lsp_search.context.facts import Import
from lsp_search.context.outline import BufferOutline

_REACH = 600  # bytes before the cursor in which a chain of calls may begin
_MAX_ASSIGNMENTS = 5  # followed from a variable to an import
_SELF = ("self", "this")
_WORD = re.compile(r"[\w$]*")
_IDENTIFIER = re.compile(r"[$@]?[^\W\d][\w$-]*")
_SEPARATOR = re.compile(r"\.|::|->|\\")
# On reversed text: a separator and the space around it, then what stands before a call's arguments.
_LINK = re.compile(r"(?:\s*+\.[?!]?(?!\.)|::|>-\??|\\|:(?=\w))\s*+")
_CLOSING = {")": "(", ">": "<"}


class CursorReference(NamedTuple):
    parts: tuple[str, ...] = ()  # `client.get`, with `client = httpx.Client()`, is httpx, Client, get
    imported: Import | None = None  # if the cursor is on an import
    member: str | None = None  # the word itself, if it follows a dot
    receiver: str = ""  # the name before that dot, or the type that it was given
    identifier: str | None = None  # the whole token, as in `flex-wrap`, unless it is a keyword or a number


def reference_at(outline: BufferOutline, offset: int) -> CursorReference | None:
    source = outline.source
    before = source[max(0, offset - _REACH) : offset].decode(errors="ignore")[::-1]
    rest = _word(source[offset : offset + _REACH].decode(errors="ignore"), 0)
    begun = _word(before, 0)
    word = begun[::-1] + rest
    if imports := outline.facts.imports_at(offset):
        return CursorReference(imported=_meant(imports, word, outline.language.module_separator))
    token = outline.token_at(offset if rest else offset - 1) if word else None
    if token is None:
        return None
    parts = [part.lstrip("$") or part for part in (*_qualifiers(before, len(begun)), word)]
    resolved = _through_assignments(parts, outline, offset)
    return CursorReference(
        resolved,
        member=word if len(parts) > 1 else None,
        receiver=(resolved[:-1] or parts[:-1] or [""])[-1],
        identifier=token.lstrip("$@") if _IDENTIFIER.fullmatch(token) else None,
    )


def _meant(imports: list[Import], word: str, separator: str) -> Import:
    """Of the imports of one statement, the one that the word names, else its module alone."""
    for found in imports:
        if found.target and word in (found.local, _SEPARATOR.split(found.target)[-1]):
            return found._replace(target=max(found.target, found.module, key=len))
    modules = [found.module.split(separator) for found in imports]
    if word in modules[0] and len({found.module for found in imports}) > 1:
        return Import(separator.join(modules[0][: modules[0].index(word) + 1]))
    return Import(imports[0].module)


def _word(text: str, start: int) -> str:
    found = _WORD.match(text, start)
    return found[0] if found else ""


def _qualifiers(backwards: str, at: int) -> list[str]:
    parts: list[str] = []
    while link := _LINK.match(backwards, at):
        at = link.end()
        while backwards[at : at + 1] in _CLOSING:
            at = _past_brackets(backwards, at)
        if not (word := _word(backwards, at)):
            # A member of some other expression is not the variable or import of the same name.
            return parts[::-1] if link[0].strip() in ("\\", "::") else ["", *parts[::-1]]
        parts.append(word[::-1])
        at += len(word)
    return parts[::-1]


def _past_brackets(backwards: str, start: int) -> int:
    closing, depth = backwards[start], 0
    for at in range(start, len(backwards)):
        depth += (backwards[at] == closing) - (backwards[at] == _CLOSING[closing])
        if depth == 0:
            return at + 1
    return len(backwards)


def _through_assignments(parts: list[str], outline: BufferOutline, offset: int) -> tuple[str, ...]:
    bound = {found.local for found in outline.facts.imports if not found.is_mention}
    for _ in range(_MAX_ASSIGNMENTS):
        is_field = parts[0] in _SELF and len(parts) > 1
        parts = parts[1:] if is_field else parts
        if parts[0] in bound and not is_field:
            break
        # The variable itself is the user's own name. Only its members are the library's.
        given = outline.facts.value_of(parts[0], offset, is_field=is_field) if len(parts) > 1 else None
        if given is None:
            return () if is_field or parts[0] in outline.facts.names else tuple(parts)
        value, offset = given
        made_by = [part.lstrip("$") for part in _SEPARATOR.split(value)]
        if made_by[0] == parts[0] and not is_field:  # `df = df.dropna()` most likely stays what it was
            continue
        parts = (made_by[:-1] if made_by[-1] == "new" and len(made_by) > 1 else made_by) + parts[1:]
    return tuple(parts)
