"""Makes Markdown from outside safe to show, and changes nothing else in it.

There are two steps. The first rewrites images, HTML and links into what reads best, and need not be
watertight. The second, `defuse`, escapes whatever could still be one, however a renderer nests the blocks.
"""

import re

from lsp_search.common.blocks import MARGIN, Code, split_blocks, unescape
from lsp_search.common.escape import code_span, printable
from lsp_search.common.links import Links

_HTML_TAGS = frozenset(
    """a abbr audio b base big blockquote body br button center cite code dd del details div dl dt em embed
    figcaption figure font form h1 h2 h3 h4 h5 h6 hr html i iframe img input ins kbd li link mark meta object
    ol p picture pre s samp script section small source span strike strong style sub summary sup svg table
    tbody td tfoot th thead tr tt u ul var video""".split()  # noqa: SIM905
)
_SPACING_TAGS = frozenset({"br", "td", "th", "li", "p", "div", "summary"})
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
_DEFINITION = re.compile(
    r"""^ {0,3}\[([^\[\]\n^][^\[\]\n]*+)\]:[ \t]*+(?:\n[ \t]++)?(\S++)(?:[ \t]++["'(].*["')])?[ \t]*$\n?""",
    re.MULTILINE,
)
_LINE_BREAK = re.compile(r"\n[ \t>]*")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")

_SAFE_TARGET = r"(?:https?://|installed:)[\w%/:?#@!$&'+,;=*~.-]*+\)"
_RISKY = re.compile(rf"<|!\[|\](?::|\((?!{_SAFE_TARGET}))|```|~~~")
_DEFUSED = re.compile(
    rf"(?=[\\`<!\]~:])(?:\\.|\]\({_SAFE_TARGET}|<https?://[\w%/:?#@!$&'+,;=*~.-]*+>"
    r"|(?P<ticks>`++)(?P<code>(?:[^`\n]++|(?!(?P=ticks)(?!`))`++){1,40}+(?P=ticks))?"
    r"|(?P<markup><(?=[^\s=\d-]|[^\s<]*@)|!(?=\[)|\](?=\()|~(?=~~))"
    # Renderers that link bare addresses would swallow a backtick or backslash that touches one.
    r"|://(?:[^\s`<!\\\]]|\\[^`<!\]\s]|!(?!\[)|\](?!\())*+(?P<touches>(?=[`<!\\\]]))?)"
)
_DEFINITION_START = re.compile(rf"^({MARGIN})(?=\[(?:\\[\s\S]|[^\[\]\\])*+\]:)", re.MULTILINE)
_TABLE_RULE = re.compile(r"^[ \t>|:]*+-[ \t|:-]*+$", re.MULTILINE)


def sanitize(markdown: str, base_url: str | None) -> str:
    """The same Markdown with no HTML, image or control character, and only absolute links that are safe."""
    blocks = list(split_blocks(printable(re.sub(r"\r\n?", "\n", markdown.removeprefix("\ufeff")))))
    rewriter = _Rewriter(Links(base_url), set(re.findall(r"</([\w.-]+)>", markdown)))
    blocks = [block if isinstance(block, Code) else rewriter.take_definitions(block) for block in blocks]
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, Code):
            # Only a fence in no list can interrupt a paragraph in every renderer.
            if block.margin.replace("> ", "") and parts and parts[-1] and not parts[-1].endswith("\n"):
                parts.append("")
            parts.append(block.fenced())
        else:
            prose = re.sub(r"\n(?:[ \t]*+\n)++", "\n\n", rewriter.rewrite(block))
            parts.append("\n\n".join(map(defuse, prose.split("\n\n"))))
    return "\n".join(parts).strip("\n").rstrip()


def defuse(paragraph: str) -> str:
    """Escape all that could be HTML, an image, a fence or an unsafe link in some lines with no blank one."""
    if not _RISKY.search(paragraph):
        return paragraph
    in_table = "|" in paragraph and _TABLE_RULE.search(paragraph)
    has_links = "](" in paragraph

    def escape(found: re.Match[str]) -> str:
        text = found[0]
        if found["code"]:  # a table's cells are cut apart before its code spans are found
            return re.sub(r"(?<!\\)\|", r"\\|", text) if in_table else text
        if found["ticks"]:
            return "\\`" * len(text)
        if found["touches"] is not None:
            return text + " "
        return "\\" + text if found["markup"] and (text != "!" or has_links) else text

    paragraph = _DEFUSED.sub(escape, paragraph)
    return _DEFINITION_START.sub(r"\1\\", paragraph) if "]:" in paragraph else paragraph


class _Rewriter:
    def __init__(self, links: Links, closed_tags: set[str]) -> None:
        self._links = links
        self._closed_tags = closed_tags
        self._definitions: dict[str, str] = {}

    def take_definitions(self, prose: str) -> str:
        def take(found: re.Match[str]) -> str:
            self._definitions.setdefault(_label(found[1]), found[2])
            return ""

        return _DEFINITION.sub(take, prose) if "]:" in prose else prose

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
            is_markup = tag in _HTML_TAGS or tag in self._closed_tags or found[0].endswith("/>")
            return (" " if tag in _SPACING_TAGS else "") if is_markup or '="' in found[0] else found[0]
        return "" if found["hidden"] else found[0]

    def _bracketed(self, found: re.Match[str]) -> str:
        target = found["target"]
        if target is None:
            target = self._definitions.get(_label(found["label"] or found["text"]))
        text = found["text"]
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


def _label(text: str) -> str:
    return " ".join(text.split()).casefold()
