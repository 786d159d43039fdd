"""READMEs, changelogs and long docs, by section."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from lsp_search.installed.entry import Entry
from lsp_search.installed.readers.files import PackageFiles
from lsp_search.markup.blocks import split_lines
from lsp_search.markup.kinds import Markup
from lsp_search.markup.sections import SourceHeading, headings_of, nested

SEPARATOR = " › "
MAX_SECTIONS = 400  # of one file. A changelog puts its newest releases first.
MAX_SECTION_CHARACTERS = 20_000
MAX_TITLE_CHARACTERS = 100
LONG_DOC_CHARACTERS = 1500

_GUIDE = re.compile(
    r"(readme|change(?:s|log)|history|news|releases?(?:[-_]?notes)?|migrat(?:ion|ing)|upgrad(?:e|ing))"
    r"(\.md|\.markdown|\.rst|\.txt)?",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r" {0,3}\[([^\[\]]+)\]: *\S")
# Headings that every other item has, and that say nothing without the text above them.
_ROUTINE_TITLE = re.compile(
    r"examples?|panics?|errors?|safety|notes?|returns?|arguments|usage|see also", re.I
)


def read_guides(folder: str | Path, name: str) -> Iterator[Entry]:
    """The sections of the READMEs and changelogs at the top of a package's folder."""
    files = PackageFiles(folder)
    for path in files.top_names():
        if (guide := _GUIDE.fullmatch(path)) and (data := files.read(path)):
            markup: Markup = "rst" if (guide[2] or "").lower() in (".rst", ".txt") else "markdown"
            title = name if guide[1].lower() == "readme" else name + SEPARATOR + guide[1].capitalize()
            yield from sections(data.decode(), markup, title, path)


def sections(text: str, markup: Markup, name: str, path: str) -> Iterator[Entry]:
    """Each is named by its heading path, which starts with `name`."""
    lines = split_lines(text.removeprefix("\ufeff"))
    headings = headings_of("\n".join(lines), markup)
    definitions = {found[1].lower(): line for line in lines if (found := _DEFINITION.match(line))}
    if headings and markup in ("rst", "markdown") and all(h.level > headings[0].level for h in headings[1:]):
        is_release = re.search(r"\d\.\d", headings[0].title)
        headings[0] = headings[0] if is_release else headings[0]._replace(title="")  # the file's own title
    unsaid = ("", name.rpartition(SEPARATOR)[2].lower())
    for trail, end in islice(nested([SourceHeading(0, "", 0, 0), *headings], len(lines)), MAX_SECTIONS):
        heading = trail[-1]
        body = "\n".join(line for line in lines[heading.body : end] if not _DEFINITION.match(line))
        body = body[:MAX_SECTION_CHARACTERS].strip("\n").rstrip()
        if any(map(str.isalnum, body)):
            labels = dict.fromkeys(re.findall(r"\[([^\[\]]+)\]", body.lower()))
            used = "\n".join(definitions[label] for label in labels if label in definitions)
            yield Entry(
                name=SEPARATOR.join(
                    [name, *(h.title[:MAX_TITLE_CHARACTERS] for h in trail if h.title.lower() not in unsaid)]
                ),
                kind="section",
                doc=f"{body}\n\n{used}".rstrip(),
                markup=markup,
                path=path,
                line=heading.line,
            )


def with_sections(entry: Entry) -> Iterator[Entry]:
    """The entry, and if its doc is long each of its headed sections, so that a search can land on one."""
    yield entry
    if len(entry.doc) >= LONG_DOC_CHARACTERS and "# " in entry.doc:
        for section in sections(entry.doc, entry.markup, entry.name, entry.path):
            title = section.name.rpartition(SEPARATOR)[2]
            if section.name != entry.name and not _ROUTINE_TITLE.fullmatch(title):
                yield replace(section, line=entry.line)
