"""Reads code back out of a syntax highlighter's markup."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from lsp_search.pages.html.model import word_set
from lsp_search.pages.html.nodes import ancestors

_GUTTERS = word_set("""
    lineno linenos linenodiv line-number line-numbers-rows linenumber line-num ln lnt gutter hljs-ln-numbers
    react-syntax-highlighter-line-number pre-numbering rouge-gutter blob-num crayon-nums code-line-number
""")
_STRUCTURE = re.compile(r"<(?:(?:br|div|p|li|tr|button|svg)[ >]|/code><code)")
_FIRST_NUMBER = re.compile(r"\s*\d")
_NUMBERS = re.compile(r"[\d\s.:|]*")
_LINE_TAGS = word_set("div p li tr")
_LINE_CLASSES = word_set("line code-line token-line")
_NOT_CODE = word_set("button svg style script -comment")
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:(?:language|lang|highlight-source|highlight|hljs|src|mw-highlight-lang)-|brush:\s*"
    r"|(?:sourceCode|hljs|highlight)\s+(?![^\s_:-]*+\S))([A-Za-z][\w+#]*)"
)
_BARE_LANGUAGES = word_set(
    "bash c cpp csharp css go html java javascript js json php python ruby rust sh shell sql toml xml yaml"
)
_NO_LANGUAGE = word_set("""
    default none plain plaintext text txt nohighlight notranslate auto undefined override highlight hljs
    container wrapper code block line lines wrap en
""")
_ALIASES = {"python3": "python", "py3": "python", "ipython3": "python", "shellscript": "sh"}
BOXES_OF_CODE = ("blockcode", "cm-content", "CodeMirror-code")  # Discuz! and CodeMirror use no <pre>


def is_gutter(classes: str) -> bool:
    return not _GUTTERS.isdisjoint(classes.split())


def is_line_numbers(text: str) -> bool:
    """A gutter that stands beside the code in a block of its own."""
    return text.lstrip().startswith("1\n") and text.split() == [*map(str, range(1, len(text.split()) + 1))]


def is_code_table(table: LexborNode) -> bool:
    """Some highlighters use a table with no <pre> in it."""
    first = table.css_first("td")
    names = (first.attrs.get("class") or "") if first else ""
    return (is_gutter(names) or names == "code") and not table.css_first("pre, th")


def stands_as_block(code: LexborNode, text: str) -> bool:
    """A <code> of several lines with no text beside it is a block, though it is in no <pre>."""
    beside = (side.text_content or "" for side in (code.prev, code.next) if side)
    return "\n" in text.strip() and not any(map(str.strip, beside))


def signature(node: LexborNode, classes: str) -> str | None:
    """Of an API entry in Sphinx or rustdoc."""
    if "sig-object" not in classes and "code-header" not in classes:
        return None
    for extra in node.css(".headerlink, .viewcode-link, .tooltip"):
        extra.decompose()
    for clause in node.css(".where"):
        clause.insert_before(" ")
    return node.text()


def text_of(node: LexborNode) -> str:
    text = node.text()
    # Most blocks are only coloured spans, and the parser's own text of those is exact and far quicker.
    if _FIRST_NUMBER.match(text) or "\n" not in text or _STRUCTURE.search(node.html or "", 1):
        text = _text_by_lines(node)
    return text.replace("\xa0", " ").replace("\u200b", "").replace("\r\n", "\n").replace("\r", "\n").rstrip()


def language_of(node: LexborNode) -> str | None:
    """Highlighters name the language on the block, on the <code> in it, or on a wrapper."""
    inner = next((child for child in node.iter() if child.tag == "code"), None)
    holders = [inner, node] if inner else [node]
    wrappers = (above for above in ancestors(node, 7) if above.tag in ("div", "figure", "table", "code"))
    holders += islice(wrappers, 3)
    for holder in holders:
        attributes = holder.attributes
        if not attributes:
            continue
        classes = attributes.get("class") or ""
        if "highlight-default" in classes and node.css_first("span[class]"):
            return "python"  # Sphinx tries Python, and leaves the block plain if that fails
        names = [attributes.get("data-language"), attributes.get("data-lang"), *_LANGUAGE.findall(classes)]
        if holder is node or holder is inner:
            names += [attributes.get("language"), *sorted(_BARE_LANGUAGES.intersection(classes.split()))]
        for name in names:
            if name and (name := name.lower()) not in _NO_LANGUAGE:
                return _ALIASES.get(name, name)
    return None


def _text_by_lines(root: LexborNode) -> str:
    """For highlighters that number the lines, or make each an element with or without a line feed."""
    parts = [""]
    pending: list[LexborNode | None] = [root]  # None stands for the end of a line's element
    gutters = _GUTTERS
    owes_line_feed = False
    while pending:
        node = pending.pop()
        if node is None:
            owes_line_feed = owes_line_feed or not parts[-1].endswith("\n")
        elif (text := "\n" if (tag := node.tag) == "br" else node.text_content) is not None:
            parts.append("\n" + text if owes_line_feed and not text.startswith("\n") else text)
            owes_line_feed = False
        elif tag not in _NOT_CODE:
            classes = (node.attrs.get("class") or "").split()
            if not gutters.isdisjoint(classes):
                if _NUMBERS.fullmatch(node.text()):
                    continue
                gutters = gutters.difference(classes)  # here the name is a line's, not its number's
            if tag in _LINE_TAGS or not _LINE_CLASSES.isdisjoint(classes) or _is_one_of_several(node):
                parts += ("\n" * owes_line_feed, "")  # so that a line with no text is ended too
                owes_line_feed = False
                pending.append(None)
            pending += reversed([*node.iter(include_text=True)])
    return "".join(parts)


def _is_one_of_several(node: LexborNode) -> bool:
    """A <pre> may hold a <code> for each line, or for each flavour of an example."""
    following, parent = node.next, node.parent
    return (node.tag, following and following.tag, parent and parent.tag) == ("code", "code", "pre")
