"""An entry that answers a question, and how it is shown in a list of results."""

import re
from collections.abc import Collection
from pathlib import PurePath
from typing import NamedTuple

from lsp_search.common.escape import one_line
from lsp_search.common.hits import Hit
from lsp_search.common.messages import Message, message
from lsp_search.common.words import terms
from lsp_search.context.stack import Package
from lsp_search.installed.document import passage_of
from lsp_search.installed.entry import Entry
from lsp_search.installed.names import title_of, url_of
from lsp_search.markup.blocks import runs
from lsp_search.markup.summary import plain, summary

SNIPPET_CHARACTERS = 300
_SCANNED_CHARACTERS = 20_000
# A paragraph ends at a blank line, and before the next parameter or list item.
_PASSAGE_END = re.compile(r"\n[ \t]*\n|\n(?=[\w*]+ ?:|[ \t]*(?:[-*] |:param |@param ))")
_NOT_PROSE = re.compile(r"\s*(?:>>>|```|\.\. |[<|#])")
_HEADING = re.compile(r"^.*\n[-=~]{3,}$", re.MULTILINE)


class RankedEntry(NamedTuple):
    package: Package
    entry: Entry
    strength: float


def to_hit(ranked: RankedEntry, wanted: Collection[str], *, with_passage: bool) -> Hit:
    """`wanted` are the terms that the snippet should show."""
    package, entry, strength = ranked
    place = f"{PurePath(entry.path).name}:{entry.line + 1}"
    return Hit(
        title=one_line(title_of(entry), 160),
        url=url_of(package, entry),
        snippet=one_line(
            f"“{entry.doc}” ({place})" if entry.kind == "error" else _snippet(entry, wanted),
            SNIPPET_CHARACTERS,
        ),
        symbol=None if entry.kind == "section" else entry.name,
        package=package.name,
        version=package.api_version,
        strength=strength,
        passage=passage_of(entry, package) if with_passage else None,
        provenance=provenance_of(package),
    )


def provenance_of(package: Package) -> Message:
    if package.standard and not package.version:
        return message("The docs of the standard library; your version of it is not known")
    return message("The docs of the version that you have installed")


def _snippet(entry: Entry, wanted: Collection[str]) -> str:
    """The summary, followed by the passage that has most of the words which name and summary lack."""
    opening = summary(entry.doc, entry.markup)
    lacking = set(wanted).difference(terms(f"{entry.name} {opening}"))
    best, most = "", 0
    for passage in _paragraphs(entry.doc[:_SCANNED_CHARACTERS]) if lacking else ():
        lowered = passage.lower()
        # A stem is nearly always the start of its word, and this is far cheaper than stemming the passage.
        may_win = sum(term.rstrip("i") in lowered for term in lacking) > most
        if may_win and (count := len(lacking.intersection(terms(passage)))) > most:
            best, most = passage, count
    if not best:
        return opening or entry.signature
    passage = plain(best, entry.markup).lstrip("-* ").replace("*(", "(").replace(")*", ")")
    first = min((at for term in lacking if (at := passage.lower().find(term.rstrip("i"))) >= 0), default=0)
    if first > SNIPPET_CHARACTERS // 3:  # begin at the sentence that matched
        passage = passage[:first].rpartition(". ")[2] + passage[first:]
    lead = one_line(opening, SNIPPET_CHARACTERS // 3).removesuffix("…")
    return f"{lead} … {passage}" if lead and not passage.startswith(lead) else passage


def _paragraphs(doc: str) -> list[str]:
    """Those that are prose."""
    if "```" in doc:
        doc = "\n\n".join(run for run in runs(doc) if isinstance(run, str))
    return [part for part in _PASSAGE_END.split(_HEADING.sub("", doc)) if not _NOT_PROSE.match(part)]
