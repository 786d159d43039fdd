"""One file of a manual as a page, complete but for its links to other pages."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING
from urllib.parse import quote

from msgspec import Struct

from lsp_search.common.escape import escape
from lsp_search.common.failures import Failure
from lsp_search.common.lazy import lazy
from lsp_search.common.markdown import sanitize
from lsp_search.common.markdown_reader import slug
from lsp_search.guides.files import Files, text_of
from lsp_search.guides.model import GuidePage, Section
from lsp_search.guides.reading.changes import items_of, release_of, upgrade_target, with_release_headings
from lsp_search.guides.reading.dialects import DialectConverter, split_front_matter
from lsp_search.guides.reading.includes import Includes, cleaned
from lsp_search.guides.reading.layout import DocsLayout, is_changelog_path, is_upgrade_path
from lsp_search.guides.reading.marks import HERE, MARK, HeadingMark, Marks
from lsp_search.guides.reading.notebooks import gallery_to_rst, notebook_to_markdown
from lsp_search.guides.reading.outline import LinkTarget, Outline
from lsp_search.guides.reading.python_text import is_python_text, python_text_to_rst
from lsp_search.guides.reading.sphinx import SphinxConverter
from lsp_search.guides.reading.titles import title_of
from lsp_search.markup.sections import nested

if TYPE_CHECKING:
    from lsp_search.pages.html import extract as extraction
else:
    extraction = lazy("lsp_search.pages.html.extract")

# Sanitized Markdown has no code but closed fences, so its headings can be found without a second parse,
# which took a fifth of the time.
_HEADING = re.compile(
    r"\n(?:[-*+>\d.) ]*+(?P<fence>`{3,}+)[^`\n]*+(?:\n.*+)*?\n[> ]*+(?P=fence)"
    r"| ?(?P<hashes>#{1,6})(?:[ \t](?P<text>.*))?"
    r"|(?<!.\n)(?P<underlined>(?![-*+>] |\d+\. )\S.*+)\n(?P<rule>=++|--++) *)$",
    re.MULTILINE,
)
_CLOSING_HASHES = re.compile(r"(?:^| )#+$")
_HEADING_ID = re.compile(r"\s*(?:\\?\{[ :]*|\[)#([\w:.-]+)(?:[^{}]{0,200}\}|(?<!\d)\])$")
_NESTED_HEADING_ID = re.compile(r"(?m)^([ >]+#{1,6} .*) \{#[\w-]+\}$")
_TEMPLATE = re.compile(r"\s*\{[{%]")  # of the pages that the site would generate
# How each site generator makes a heading's fragment.
_SLUGS: dict[str, Callable[[str], str]] = {
    "github": slug,
    "mkdocs": lambda title: re.sub("-+", "-", slug(title)),
    "vitepress": lambda title: re.sub(r"[\W_]+", "-", title.lower()).strip("-"),
}


class Draft(Struct, frozen=True):
    page: GuidePage
    targets: list[LinkTarget]
    included: set[str]
    served_as: str  # its path on the site, or the end of that


def draft_page(files: Files, layout: DocsLayout, path: str) -> Draft | None:
    """None if it has no text."""
    source = text_of(files[path])
    marks, includes = Marks(), Includes(files, layout, path)
    fields: dict[str, str] = {}
    if path.lower().endswith(".ipynb"):
        source = notebook_to_markdown(source)
    elif path.endswith(".py"):
        source = gallery_to_rst(source)
    elif path in layout.changelogs:
        source = with_release_headings(source)
    source = cleaned(source)
    if path.lower().endswith(".html"):
        text = _with_heading_marks(_from_html(source, path), marks, slug)
    elif path.lower().endswith((".md", ".mdx", ".markdown", ".ipynb")) or source.startswith("# "):
        fields = split_front_matter(source)[0]
        text = DialectConverter(marks, includes, path).document(source)
        text = _with_heading_marks(sanitize(text, HERE + quote(path)), marks, _SLUGS[layout.generator])
    elif _TEMPLATE.match(source):
        return None
    else:
        rst = python_text_to_rst(source) if path.endswith(".txt") and is_python_text(source) else source
        text = SphinxConverter(marks, includes).document(rst)
    if not text.strip():
        return None
    if path in layout.readmes and "readme" in path.lower() and "title" not in fields:
        fields["title"] = layout.name  # for one that starts with a logo
    outline = Outline(_with_title(text, marks, fields, path), marks)
    sections = tuple(_sections(outline, path))
    page = GuidePage(
        path=path,
        title=outline.heads[0].title,
        markdown=outline.markdown,
        sections=sections,
        anchors=outline.anchors,
        stubs=tuple(outline.stubs),
        is_changelog=is_changelog_path(path) and any(section.release for section in sections),
    )
    if path in layout.changelogs and len(sections) == 1 and len(text) < 500:  # it points to the real one
        return None
    served_as = fields.get("permalink") or fields.get("slug") or fields.get("id")
    return Draft(page, outline.targets, includes.used, served_as or path.removesuffix("/page.mdx"))


def _from_html(source: str, path: str) -> str:
    try:
        page = extraction.extract(source, HERE + quote(path))
    except Failure:  # it has no text
        return ""
    if isinstance(page, str):  # it only forwards to another
        return ""
    content = cleaned(page.content)
    return re.sub("^#+", "#", content) if content.startswith("#") else f"# {escape(page.title)}\n\n{content}"


def _with_heading_marks(markdown: str, marks: Marks, make_slug: Callable[[str], str]) -> str:
    def replace(found: re.Match[str]) -> str:
        if found["fence"]:
            return found[0]
        written = MARK.sub("", " ".join((found["text"] or found["underlined"] or "").split()))
        written = _CLOSING_HASHES.sub("", written)
        explicit = _HEADING_ID.search(written)
        written = written.removesuffix(explicit[0]) if explicit else written
        level = len(found["hashes"]) if found["hashes"] else 1 if "=" in found["rule"] else 2
        title = title_of(written)
        mark = HeadingMark(level, written, title, explicit[1] if explicit else make_slug(title))
        is_spaced = markdown[found.start() - 1 : found.start()] in "\n"
        return ("\n" if is_spaced else "\n\n") + (marks.add(mark) if title else "")

    markdown = "\n" + markdown
    return _NESTED_HEADING_ID.sub(r"\1", _HEADING.sub(replace, markdown)[1:])


def _with_title(text: str, marks: Marks, fields: dict[str, str], path: str) -> str:
    """Every page starts with the one heading of level 1."""
    headings = [
        (found, mark)
        for found in MARK.finditer(text)
        if isinstance(mark := marks[int(found[1])], HeadingMark)
    ]
    if headings:
        found, first = headings[0]
        is_release = is_changelog_path(path) and not re.search(r"\d\.\d", path) and release_of([first.title])
        is_alone = all(mark.level > first.level for _, mark in headings[1:])
        leads = first.level == 1 or (is_alone and found.start() == 0 and "title" not in fields)
        if leads and (is_alone or not is_release) and text[found.start() - 1 : found.start()] in "\n":
            marks[int(found[1])] = HeadingMark(0, first.markdown, first.title, first.anchor)
            before = text[: found.start()]
            labels = "".join(f"{mark[0]}\n\n" for mark in MARK.finditer(before))
            rest = MARK.sub("", before).strip("\n")
            return f"{labels}{found[0]}\n\n{rest}{text[found.end() :]}"
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    if name.lower() in ("index", "_index", "readme", "page"):
        name = posixpath.basename(folder) or name
    is_code = re.search("[a-z][A-Z]", name)
    title = fields.get("title") or (name if is_code else re.sub("[-_]", " ", name).capitalize())
    title = title.replace("`", "")
    about = escape(fields.get("description", "")).replace("\\`", "")
    return "\n\n".join(
        filter(None, [marks.add(HeadingMark(0, escape(title), title, slug(title))), about, text])
    )


def _sections(outline: Outline, path: str) -> Iterator[Section]:
    lines = outline.markdown.split("\n")
    is_changelog = is_changelog_path(path)
    upgrade = upgrade_target(outline.heads[0].title) if is_upgrade_path(path) else None
    for heads, end in nested(outline.heads, len(lines)):
        head = heads[-1]
        trail = tuple(above.title for above in heads)
        release = release_of(trail) if is_changelog else upgrade
        items = items_of(lines[head.line : end]) if is_changelog and release else []
        starts = [*(head.line + line for line, _ in items), end]
        if (
            len(heads) == 1
            or any(lines[head.line + 1 : starts[0]])
            or not (items or head.kind == "definition")
        ):
            yield Section(
                trail=trail,
                anchor=head.anchor if len(heads) > 1 else "",
                line=head.line,
                end=starts[0],
                kind=head.kind,
                names=head.names,
                release=release,
            )
        for number, (_, title) in enumerate(items):
            line = starts[number]
            anchor = outline.unique(f"{head.anchor}:{number + 1}", line)
            yield Section(
                trail=(*trail, title),
                anchor=anchor,
                line=line,
                end=starts[number + 1],
                kind="change",
                release=release,
            )
