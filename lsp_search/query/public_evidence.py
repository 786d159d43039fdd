"""Finds names that no list holds, but that the error itself shows to be a public tool's or library's."""

import re
from collections.abc import Iterator

from lsp_search.query import lexicon
from lsp_search.query.names import PublicNames
from lsp_search.query.tools import pattern, rules

_MODULE = re.compile(
    r"""(?i:module(?: named)?|package|crate|resolve|import|from|requirement|load|程序包|模块) ?['"`“]{0,2}"""
    r"(?<![a-z])(@?[\w-]+(?:[./][\w-]+)*)",
    re.ASCII,
)
_KEYWORD = re.compile(r"(?<=unexpected keyword argument ')\w+")
_CODE = re.compile(r"^code: ([A-Z_]+)$")
_OPENSSL_CODE = re.compile(r"(?<=error:)[0-9A-F]{8}(?=:)")


def raised_by_library(line: str, names: PublicNames) -> list[str]:
    """The class of an error whose innermost frame is a public library's."""
    raised = re.match(r"[A-Z]\w+(?=:|$)", line)
    return [raised[0]] if raised and names.is_plain(raised[0]) and not names.is_suspect(raised[0]) else []


def shown_public(line: str, names: PublicNames) -> Iterator[str]:
    for rule in rules("asked"):  # a name looked for in a public module is that module's, in some version
        asked = re.search(rule, line)
        if asked and names.is_public_module(asked["module"]):
            name = asked["name"]
            if lexicon.owner_of(name) is not None or names.is_plain(name):
                yield name
    yield from filter(names.is_public_module, _MODULE.findall(line))
    keywords = (keyword for keyword in _KEYWORD.findall(line) if not names.is_suspect(keyword))
    yield from (keyword for keyword in keywords if names.is_plain(keyword, common=True))
    yield from (code for code in _CODE.findall(line) if names.is_plain(code, common=True))
    yield from _OPENSSL_CODE.findall(line)
    for match in pattern("names").finditer(line):
        name = match[match.lastindex or 0]
        if names.is_plain(re.sub("^report|^clippy::|^maven-|.*/|-deps$", "", name)):
            yield name
