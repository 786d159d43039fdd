"""Finds names that no list holds, but that the error itself shows to be a public tool's or library's."""

import re
from collections.abc import Iterator

from lsp_search.query import lexicon
from lsp_search.query.names import PublicNames

# A name that was looked for in a public module is that module's, if only in another version.
_ASKED_OF_MODULE = [
    re.compile(pattern)
    for pattern in (
        r"import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'",
        r"""[Mm]odule ['"]{1,2}(?P<module>[\w.@/:-]+)['"]{1,2} (?:has|does) no[a-z ]+'(?P<name>\w+)'""",
        r"export '(?P<name>\w+)' .{0,60}found in '(?P<module>[\w.@/-]+)'",
        r"'(?P<name>\w+)' is not exported (?:from|by) '(?P<module>[\w.@/-]+)'",
    )
]
_MODULE = re.compile(
    r"""(?i:module(?: named)?|package|crate|resolve|import|from|requirement|load|程序包|模块) ?['"`“]{0,2}"""
    r"(?<![a-z])(@?[\w-]+(?:[./][\w-]+)*)",
    re.ASCII,
)
_KEYWORD = re.compile(r"(?<=unexpected keyword argument ')\w+")
_CODE = re.compile(r"^code: ([A-Z_]+)$")
_OPENSSL_CODE = re.compile(r"(?<=error:)[0-9A-F]{8}(?=:)")
# A linter's rule before or after its message, and the error and operation that an AWS client names.
_TOOLS_OWN = re.compile(
    r"""(?:  \[?|\w\(|^(?=\S+: [A-Z'"]))((?:@?[a-z-]+/)?[a-z]+(?:-[a-z]+)+)(?:[\])]?$|: )"""
    r"|\b(clippy::[a-z_]+)|\b(report(?:[A-Z][a-z]+){2,})"
    r"|\b(maven-[a-z]+-plugin)|error occurred \((\w+)\)|when calling the (\w+) operation"
)


def raised_by_library(line: str, names: PublicNames) -> list[str]:
    """The class of an error whose innermost frame is a public library's."""
    raised = re.match(r"[A-Z]\w+(?=:|$)", line)
    return [raised[0]] if raised and names.is_plain(raised[0]) and not names.is_suspect(raised[0]) else []


def vouched_names(line: str, names: PublicNames) -> Iterator[str]:
    for pattern in _ASKED_OF_MODULE:
        asked = pattern.search(line)
        if asked and names.is_public_module(asked["module"]):
            name = asked["name"]
            if lexicon.owner_of(name) is not None or names.is_plain(name):
                yield name
    yield from filter(names.is_public_module, _MODULE.findall(line))
    keywords = (keyword for keyword in _KEYWORD.findall(line) if not names.is_suspect(keyword))
    yield from (keyword for keyword in keywords if names.is_plain(keyword, common=True))
    yield from (code for code in _CODE.findall(line) if names.is_plain(code, common=True))
    yield from _OPENSSL_CODE.findall(line)
    for match in _TOOLS_OWN.finditer(line):
        name = match[match.lastindex or 0]
        if names.is_plain(re.sub("^report|^clippy::|^maven-|.*/|-deps$", "", name)):
            yield name
