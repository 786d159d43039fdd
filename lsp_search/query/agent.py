"""Finds the workspace's names and its private packages in a query or an address that a program wrote."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote_plus

from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.common.words import identifier_parts
from lsp_search.context.stack import Stack
from lsp_search.known.technologies import technology
from lsp_search.query import lexicon
from lsp_search.query.names import PublicNames
from lsp_search.query.outgoing import plain, why_private
from lsp_search.query.package_source import mentions
from lsp_search.query.spans import PrivateSpan
from lsp_search.query.tokens import NAME

_PIECE = re.compile(r"[\w-]+")
_LIBRARIES_ASKED = 3


def find_workspace_names(text: str, stack: Stack) -> Iterator[PrivateSpan]:
    """Ordinary words stay: an agent may ask about a `session` though the workspace has such a variable."""
    names, packages = PublicNames(stack, None), _private_packages(stack)
    yield from (PrivateSpan(*place, "own") for place in names.workspace.messages_in(text, is_prose=True))
    for found in NAME.finditer(text):
        pieces = list(_PIECE.finditer(text, *found.span()))
        library = names.origins.library(found[0]) if len(pieces) > 1 else None
        is_quoted = text[found.start() - 1 : found.start()] == "`" or text.startswith("(", found.end())
        is_code = not library and (is_quoted or len(pieces) > 1 or found[0][0] == "@")
        if len(pieces) > 1 and _key(found[0]) in packages:
            yield PrivateSpan(*found.span(), "name")
        for piece in pieces[1:] if library else pieces:
            if _is_private(piece[0], packages, names, is_code=is_code):  # and so is what hangs from it
                yield PrivateSpan(max(piece.start() - 1, found.start()), found.end(), "name")
                break


def why_private_for_agent(url: str, stack: Stack, settings: Settings) -> Message | None:
    """Why an address that a program asks for must not be fetched."""
    if problem := why_private(url, settings) or stack.private_names_error:
        return problem
    text = " ".join(re.findall(r"@[\w.-]+/[\w-]+|[\w-]+", plain(unquote_plus(unquote_plus(url)))))
    for start, end, _ in find_workspace_names(text, stack):
        name = text[start:end]
        parts = identifier_parts(name)
        # Addresses are full of ordinary words, alone or joined by hyphens.
        is_ordinary = all(map(lexicon.is_english, parts)) and not re.search("[_@]|[a-z][A-Z]", name)
        if not is_ordinary or (len(parts) > 1 and _key(name) in _private_packages(stack)):
            return message("it holds a name of the workspace or of a private package")
    return None


def _private_packages(stack: Stack) -> set[str]:
    """With their modules, their npm scopes and the project's folder, however their parts are joined."""
    private = [package for package in stack.packages if not package.public and not package.standard]
    spellings = {name for each in private for name in (each.name, each.name.split("/")[0], *each.modules)}
    folder = Path(stack.root or "").name
    return set(map(_key, spellings if lexicon.is_english(folder) else {*spellings, folder})) - {""}


def _is_private(name: str, packages: set[str], names: PublicNames, *, is_code: bool) -> bool:
    parts = identifier_parts(name)
    if name.isdecimal() or technology(name) or name in lexicon.group("names"):
        return False
    if _key(name) in packages:
        return is_code or not lexicon.is_common(name)
    if len(parts) == 1 and lexicon.is_english(name):
        is_public = lexicon.owner_of(name) is not None and name.lower() not in lexicon.group("domain")
        return (is_code or not name.islower()) and names.is_own(name) and not is_public
    if any(part in packages and not lexicon.is_english(part) for part in parts):
        return True
    if lexicon.owner_of(name) is not None or not (names.defines(name) or names.is_seen(name)):
        return False
    # `serializers` and `get_context_data` are the framework's words, though the workspace has them too.
    libraries = (library.package for library in names.in_play[:_LIBRARIES_ASKED] if library.package)
    return not names.library_defining(name) and not any(
        len(parts) == 1 and mentions(each, name) for each in libraries
    )


def _key(name: str) -> str:
    return "".join(identifier_parts(name))
