"""From the bytes of a reply to a Page, whatever their type. It runs in the worker process."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from msgspec.structs import replace
from w3lib.encoding import html_to_unicode

from lsp_search.common.escape import code_block, one_line
from lsp_search.common.failures import Failure
from lsp_search.common.markdown import sanitize
from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.common.messages import message
from lsp_search.common.page import Page
from lsp_search.pages.html.extract import extract
from lsp_search.pages.refusals import no_text

MAX_TITLE = 300
MAX_LINES = 30_000  # of Markdown; the page is cut there
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_UNTYPED = ("", "application/octet-stream", "binary/octet-stream")
_TEXT_TYPE = re.compile(r"^text/|json|xml$|javascript|yaml|toml|x-sh$")
_STARTS_AS_HTML = re.compile(r"\s*<(?:!doctype html|html|head|body|!--|div|p|h1|meta|title)\b", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.{0,8000}?)\n\1 *\n", re.DOTALL)
# XML closes these at once. HTML would read all the rest of the page as their text.
_SELF_CLOSED = re.compile(r"<(?:script|title|style|textarea|iframe)\b[^<>]*/>")
_LANGUAGES = {
    "py": "python", "rs": "rust", "js": "javascript", "ts": "typescript", "rb": "ruby", "yml": "yaml",
    "h": "c", "cs": "csharp", "kt": "kotlin", "c": "c", "cpp": "cpp", "css": "css", "diff": "diff",
    "go": "go", "java": "java", "json": "json", "jsx": "jsx", "lua": "lua", "php": "php", "sh": "sh",
    "sql": "sql", "swift": "swift", "toml": "toml", "tsx": "tsx", "xml": "xml", "yaml": "yaml",
}  # fmt: skip


def load_libraries() -> None:
    """Lets the worker start while the page is still on its way: it must import this module to call this."""


def from_reply(body: bytes, content_type: str, url: str) -> Page | str:
    """The page, or the address that it only forwards to."""
    kind = content_type.partition(";")[0].strip().lower()
    _refuse_unreadable_type(kind, body)
    _, text = html_to_unicode(content_type, body)
    if text.count("\0", 0, 2000) > 5:
        raise _not_text(kind)
    path = PurePosixPath(unquote(urlsplit(url).path))
    suffix = path.suffix[1:].lower()
    if kind in _HTML_TYPES or (kind in _UNTYPED and _STARTS_AS_HTML.match(text)):
        page = extract(_SELF_CLOSED.sub("", text) if kind.endswith("xml") else text, url)
        return page if isinstance(page, str) else replace(page, title=one_line(page.title, MAX_TITLE))
    if "markdown" in kind or suffix in ("md", "markdown", "mdx") or path.name.startswith("llms"):
        return from_markdown(text, None, url)
    if not text.strip():
        raise no_text()
    language = "json" if "json" in kind else "xml" if kind.endswith("xml") else _LANGUAGES.get(suffix, "text")
    content = code_block(_with_line_feeds(text), language)
    return Page(url=url, title=one_line(path.name, MAX_TITLE), content=content)


def from_markdown(markdown: str, title: str | None, url: str) -> Page:
    markdown = _with_line_feeds(markdown)
    if front := _FRONT_MATTER.match(markdown):  # YAML or TOML, and often not valid
        named = re.search(r"^title *[:=](.*)", front[2], re.MULTILINE)
        title = title or (named and named[1].strip().strip("\"'"))
        markdown = markdown[front.end() :]
    lines = markdown.split("\n", MAX_LINES)
    content = sanitize("\n".join(lines[:MAX_LINES]), url)
    if not content:
        raise no_text()
    headings = ParsedMarkdown(content).headings
    anchors = {heading.slug: heading.line for heading in reversed(headings)}
    title = one_line(title or (headings[0].title if headings else ""), MAX_TITLE)
    return Page(url=url, title=title, content=content, anchors=anchors, truncated=len(lines) > MAX_LINES)


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _refuse_unreadable_type(kind: str, body: bytes) -> None:
    if kind == "application/pdf" or body.startswith(b"%PDF-"):
        raise Failure(
            message(
                "This is a PDF, which cannot be read here. Open it in a browser, or set fetchProvider to exa."
            )
        )
    if kind.startswith("image/"):
        raise Failure(message("This is an image, which cannot be shown here. Open it in a browser."))
    if kind not in _UNTYPED and not _TEXT_TYPE.search(kind):
        raise _not_text(kind)


def _not_text(kind: str) -> Failure:
    return Failure(
        message(
            "This is a binary file ({type}), not a page. Download it in a browser.",
            type=one_line(kind or "?", 60),
        )
    )
