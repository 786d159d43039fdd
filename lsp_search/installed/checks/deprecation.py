"""Whether a name itself is deprecated in the installed version. Notes say so of much else besides."""

import re

from lsp_search.installed.lookup import Found

_NOTE = re.compile(r"deprecat(?:[^\n]|\n(?!\n)){0,300}", re.IGNORECASE)
_OF_ONE_USE = re.compile(
    r"behaviou?r|returning|will return|currently|now requires|passing|\balias to\b", re.I
)
_SINCE = re.compile(r"since Python (\d+)\.(\d+)")
_ADDED_NOTE = "Deprecated: "  # how the reader adds what a decorator or a warning says


def is_deprecated(found: Found) -> bool:
    entry, package = found.entry, found.package
    if not entry.deprecated or package.ecosystem != "python":
        return entry.deprecated
    if any(map(_OF_ONE_USE.search, _NOTE.findall(entry.doc))):
        return False
    if not package.standard:
        return True
    # One set of stubs serves every Python, and marks what only a later one deprecates.
    own_doc, _, note = entry.doc.partition(_ADDED_NOTE)
    if since := _SINCE.search(note):
        have = tuple(map(int, re.findall(r"\d+", package.version or "")[:2]))
        return (int(since[1]), int(since[2])) <= have
    return bool(_NOTE.search(own_doc))
