"""Whether a name itself is deprecated in the installed version. Notes say so of much else besides."""

import re

from lsp_search.installed.lookup import Found

_NOTE = re.compile(r"deprecat(?:[^\n]|\n(?!\n)){0,300}", re.IGNORECASE)
_OF_ONE_USE = re.compile(
    r"behaviou?r|returning|will return|currently|now requires|passing|\balias to\b", re.I
)
_SINCE = re.compile(r"since Python (\d+)\.(\d+)")
_ADDED_NOTE = "Deprecated: "  # how the reader adds what a decorator or a warning says
_SAYS_DEPRECATED = re.compile(
    r"\A\W*deprecated\b(?! (?:alias|behav))|^ *Deprecated: "
    r"|\.\. deprecated:: *[\d.]+\s*(?:\Z|(?:The|This) (?:keyword|parameter|argument|option) (?:is|has|will))",
    re.IGNORECASE | re.MULTILINE,
)


def deprecation_note(doc: str) -> str:
    return " ".join(_NOTE.findall(doc.replace("\n\n ", "\n ")))


def keyword_note(doc: str, keyword: str) -> str | None:
    """What the docs say of a keyword, if they say that it is deprecated whatever its value."""
    field = re.search(
        rf"^( *)(?::param (?:\S+ )?{keyword}:|{keyword}(?: \(.*\))?:|{keyword} : .*)(.*(?:\n+\1 .*)*)",
        doc,
        re.MULTILINE,
    )
    about = field[2].strip() if field else ""
    names_it = re.search(
        rf"(?:\A|[.\d]\s)\s*(?:The )?[`'*]*{keyword}\W*"
        r"(?:keyword |parameter |argument )?(?:is|has been) deprecated",
        about,
    )
    says_so = names_it or _SAYS_DEPRECATED.search(about)
    return about if says_so and not _OF_ONE_USE.search(deprecation_note(about)) else None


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
