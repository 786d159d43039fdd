"""Takes the workspace's names and its private packages out of a query that a program wrote."""

import re
from urllib.parse import unquote_plus

from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.common.words import identifier_parts
from lsp_search.context.stack import Stack
from lsp_search.known.technologies import technology
from lsp_search.query import lexicon
from lsp_search.query.names import PublicNames
from lsp_search.query.outgoing import plain, why_private
from lsp_search.query.spans import Span
from lsp_search.query.tokens import NAME

_PIECE = re.compile(r"[\w-]+")


def find_workspace_names(text: str, stack: Stack) -> list[Span]:
    """Ordinary words stay: an agent may ask about a `session` though the workspace has such a variable."""
    names = PublicNames(stack, None)
    private = (package for package in stack.packages if not package.public and not package.standard)
    # A package is the same however its parts are joined, and so is its npm scope.
    packages = {
        _key(name) for each in private for name in (each.name, each.name.partition("/")[0], *each.modules)
    }
    packages.add(_key(re.split(r"[\\/]", stack.root or "")[-1]))
    spans = [Span(*place, "own") for place in names.workspace.messages_in(text, is_prose=True)]
    for found in NAME.finditer(text):
        is_code = text[found.start() - 1 : found.start()] in ("`", "'") or text.startswith("(", found.end())
        pieces = _PIECE.findall(found[0])
        is_code = is_code or len(pieces) > 1 or found[0][0] == "@"
        library = names.origins.library(found[0]) if len(pieces) > 1 else None
        if _key(found[0]) in packages and not lexicon.is_word(found[0]) and not technology(found[0]):
            spans.append(Span(*found.span(), "name"))
            continue
        for at, piece in enumerate(_PIECE.finditer(found[0])):
            if (at or not library) and _is_private(
                piece[0], packages, names, is_code=is_code and not library
            ):
                # What hangs from a private name is private too.
                spans.append(Span(found.start() + max(piece.start() - 1, 0), found.end(), "name"))
                break
    return spans


def why_private_for_agent(url: str, stack: Stack, settings: Settings) -> Message | None:
    """Why an address that a program asks for must not be fetched. Addresses are full of ordinary words."""
    if problem := why_private(url, settings) or stack.private_names_error:
        return problem
    text = " ".join(re.findall(r"@[\w.-]+/[\w-]+|[\w.-]+", plain(unquote_plus(unquote_plus(url)))))
    for start, end, _ in find_workspace_names(text, stack):
        name = text[start:end].strip(".")
        if (
            re.search("[_@]|[a-z][A-Z]", name)
            or not lexicon.is_made_of_words(name)
            or ("-" in name and name in stack.private_names)
        ):
            return message("it holds a name of the workspace or of a private package")
    return None


def _is_private(name: str, packages: set[str], names: PublicNames, *, is_code: bool) -> bool:
    parts = identifier_parts(name)
    if technology(name) or name in lexicon.group("names"):
        return False
    if len(parts) == 1 and lexicon.is_word(name):
        if _key(name) in packages:
            return is_code or not lexicon.is_common(name)
        is_public = lexicon.owner_of(name) is not None and name.lower() not in lexicon.group("domain")
        return (is_code or not name.islower()) and names.is_own(name) and not is_public
    if _key(name) in packages or not packages.isdisjoint(part for part in parts if not lexicon.is_word(part)):
        return True
    if lexicon.owner_of(name) is not None or names.library_defining(name):
        return False
    return names.defines(name) or names.is_own(name.title()) or name.lower() in names.workspace.modules


def _key(name: str) -> str:
    return "".join(identifier_parts(name))
