"""Makes Markdown from outside safe to show, and changes nothing else in it.

There are two steps. The first rewrites images, HTML and links into what reads best, and need not be
watertight. The second, `defuse`, escapes whatever could still be one, however a renderer nests the blocks.
"""

import re

from markdown_it.common.utils import normalizeReference

from lsp_search.common.blocks import MARGIN, EmbeddedCode, split_blocks
from lsp_search.common.escape import code_span, printable, unescape
from lsp_search.common.links import WEB, Links, schemes_for
from lsp_search.common.markdown_reader import HTML_TAGS, SPACING_TAGS

_WRAPPED_LINE = r"\n(?![ \t>]*(?:\n|[-*+#|] |[0-9]+[.)] ))"
_LABEL = rf"(?:\\.|`[^`\n]{{1,200}}`|[^\[\]\\\n]|{_WRAPPED_LINE})"
_TARGET = (
    r"""\(\s*+(?P<target><[^<>\n]*+>|(?:\\.|[^\s()\\]|\([^\s()]*+\))*+)"""
    r"""(?:\s++(?:"[^"\n]*+"|'[^'\n]*+'))?\s*+\)"""
)
_INLINE = re.compile(
    r"(?=[\\`<!\[])(?:\\."
    rf"|(?P<ticks>`++)(?:(?P<code>(?:[^`\n]++|(?!(?P=ticks)(?!`))`++|{_WRAPPED_LINE}){{1,40}}+)(?P=ticks))?"
    rf"|(?P<image>!)?\[(?P<text>(?:{_LABEL}|\[{_LABEL}{{0,500}}+\]){{0,999}}+)\]"
    rf"(?:{_TARGET}|\[(?P<label>[^\[\]\n]{{0,200}}+)\])?"
    r"|<(?P<autolink>[A-Za-z][\w+.-]{1,31}:[^\s<>]*+)>"
    r"|(?P<hidden><!--(?:(?!<!--)[\s\S])*?-->|<(?P<raw>script|style)\b[^<]*+</(?P=raw)>)"
    r"|<(?P<mono>code|kbd|tt)>(?P<typed>[^<\n]++)</(?P=mono)>"
    r"""|<a\s[^<>]{0,300}?href=["'](?P<href>[^"'<>]*+)["'][^<>]*+>(?P<anchor>[^<>\[\]]*+)</a>"""
    r"|</?(?P<tag>[A-Za-z][\w.-]*+)(?:\s[^<>]*+)?/?>)"
)
_ALERTS = ("!NOTE", "!TIP", "!IMPORTANT", "!WARNING", "!CAUTION")  # GitHub's boxes
_BLANK_LINE = re.compile(r"^[ \t]++$", re.MULTILINE)
_LINE_BREAK = re.compile(r"\n[ \t>]*")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")

_PLAIN_ADDRESS = r"[\w%/:?#@!$&'+,;=*~.-]*+"
_RISKY = re.compile(rf"<|!\[|\](?::|\((?!https?://{_PLAIN_ADDRESS}\)))|```|~~~")
_DEFUSED = re.compile(
    rf"(?=[\\`<!\]~:])(?:\\.|\]\((?P<target>[a-z][\w+.-]*+:{_PLAIN_ADDRESS})\)|<https?://{_PLAIN_ADDRESS}>"
    r"|(?P<ticks>`++)(?P<code>(?:[^`\n]++|(?!(?P=ticks)(?!`))`++){1,40}+(?P=ticks))?"
    r"|(?P<markup><(?=[^\s=\d-]|[^\s<]*@)|!(?=\[)|\](?=\()|~(?=~~))"
    # Renderers that link bare addresses would swallow a backtick or backslash that touches one.
    r"|://(?:[^\s`<!\\\]]|\\[^`<!\]\s]|!(?!\[)|\](?!\())*+(?P<touches>(?=[`<!\\\]]))?)"
)
_DEFINITION_START = re.compile(rf"^({MARGIN})(?=\[(?:\\[\s\S]|[^\[\]\\])*+\]:)", re.MULTILINE)
_TABLE_RULE = re.compile(r"^[ \t>|:]*+-[ \t|:-]*+$", re.MULTILINE)


def sanitize(markdown: str, base_url: str | None) -> str:
    """The same Markdown with no HTML, image or control character, and only absolute links that are safe."""
    definitions: dict[str, str] = {}
    text = printable(re.sub(r"\r\n?", "\n", markdown.removeprefix("\ufeff")))
    blocks = split_blocks(text, definitions)
    rewriter = _Rewriter(Links(base_url), set(re.findall(r"</([\w.-]+)>", markdown)), definitions)
    schemes = schemes_for(base_url)
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, EmbeddedCode):
            # Only a fence in no list can interrupt a paragraph in every renderer.
            if block.margin.replace("> ", "") and parts and parts[-1] and not parts[-1].endswith("\n"):
                parts.append("")
            parts.append(block.fenced())
        else:
            prose = re.sub(r"\n{3,}", "\n\n", _BLANK_LINE.sub("", rewriter.rewrite(block)))
            parts.append("\n\n".join(defuse(paragraph, schemes) for paragraph in prose.split("\n\n")))
    return "\n".join(parts).strip("\n").rstrip()


def defuse(paragraph: str, schemes: tuple[str, ...] = WEB) -> str:
    """Escape all that could be HTML, an image, a fence or an unsafe link in some lines with no blank one."""
    if not _RISKY.search(paragraph):
        return paragraph
    in_table = "|" in paragraph and _TABLE_RULE.search(paragraph)
    has_links = "](" in paragraph

    def escape(found: re.Match[str]) -> str:
        text = found[0]
        if found["code"]:  # a table's cells are cut apart before its code spans are found
            return re.sub(r"(?<!\\)\|", r"\\|", text) if in_table else text
        if found["target"]:
            return text if found["target"].startswith(schemes) else "\\" + text
        if found["ticks"]:
            return "\\`" * len(text)
        if found["touches"] is not None:
            return text + " "
        return "\\" + text if found["markup"] and (text != "!" or has_links) else text

    paragraph = _DEFUSED.sub(escape, paragraph)
    return _DEFINITION_START.sub(r"\1\\", paragraph) if "]:" in paragraph else paragraph


class _Rewriter:
    def __init__(self, links: Links, closed_tags: set[str], definitions: dict[str, str]) -> None:
        self._links = links
        self._closed_tags = closed_tags
        self._definitions = definitions

    def rewrite(self, prose: str) -> str:
        return _INLINE.sub(self._replace, prose)

    def _replace(self, found: re.Match[str]) -> str:
        if found["ticks"]:
            return _LINE_BREAK.sub(" ", found[0])
        if found["text"] is not None:
            return self._bracketed(found)
        if found["autolink"]:
            url = self._links.resolve(found["autolink"])
            return f"<{url}>" if url and url.startswith("http") else found["autolink"]
        if found["typed"]:
            return code_span(unescape(found["typed"]))
        if found["href"] is not None:
            return self._link(found["anchor"], found["href"])
        if tag := found["tag"]:
            # `Vec<T>` and `<your name>` are text, though a renderer would take them for tags.
            is_markup = tag in HTML_TAGS or tag in self._closed_tags or found[0].endswith("/>")
            return (" " if tag in SPACING_TAGS else "") if is_markup or '="' in found[0] else found[0]
        return "" if found["hidden"] else found[0]

    def _bracketed(self, found: re.Match[str]) -> str:
        target = found["target"]
        if target is None:
            target = self._definitions.get(normalizeReference(found["label"] or found["text"]))
        text = found["text"]
        if target is None and text in _ALERTS:
            return f"**{text[1:].capitalize()}**  "
        if target is None:
            return (
                f"{found['image'] or ''}[{self.rewrite(text)}{found.string[found.end('text') : found.end()]}"
            )
        text = self.rewrite(text)
        return text if found["image"] else self._link(text, _ESCAPED.sub(r"\1", target.strip("<>")))

    def _link(self, text: str, target: str) -> str:
        text = _LINE_BREAK.sub(" ", text)
        url = self._links.resolve(unescape(target))
        return f"[{text}]({url})" if url and text.strip() else text
