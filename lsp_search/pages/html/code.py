"""Reads a code block back out of a syntax highlighter's markup."""

import re

from selectolax.lexbor import LexborNode

_GUTTER_NAMES = """lineno linenos linenodiv line-number line-numbers-rows linenumber line-num ln lnt gutter
    hljs-ln-numbers react-syntax-highlighter-line-number pre-numbering rouge-gutter blob-num crayon-nums
    code-line-number copy copybutton copy-button""".split()  # noqa: SIM905
_GUTTERS = frozenset(_GUTTER_NAMES)
_MAY_HAVE_STRUCTURE = re.compile(
    r"<(?:br|div|p|li|tr|button|svg|style|script)\b|class=\"(?:[^\"]* )?(?:l[in]|code-line|gutter|copy|react-s)"
)
_LINE_TAGS = frozenset({"div", "p", "li", "tr"})
_LINE_CLASSES = frozenset({"line", "code-line", "token-line"})
_NOT_CODE = frozenset({"button", "svg", "style", "script", "-comment"})
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:(?:language|lang|highlight-source|highlight|hljs|sp|src|mw-highlight-lang)-|brush:\s*"
    r"|(?:sourceCode|hljs|highlight)\s+(?!\S*[-_:]))([A-Za-z][\w+#]*)"
)
_BARE_LANGUAGES = frozenset(
    "bash c cpp csharp css go html java javascript js json php python ruby rust sh shell sql toml xml yaml".split()  # noqa: SIM905
)
_NO_LANGUAGE = frozenset(
    """default none plain plaintext text txt nohighlight notranslate auto undefined override highlight hljs
    container wrapper code block line lines wrap""".split()  # noqa: SIM905
)
_ALIASES = {"python3": "python", "py3": "python", "ipython3": "python"}


def holds_code(node: LexborNode) -> bool:
    return node.css_first("pre") is not None


def is_gutter(classes: str) -> bool:
    return not _GUTTERS.isdisjoint(classes.split())


def code_text(node: LexborNode) -> str:
    text = _text_by_lines(node) if _MAY_HAVE_STRUCTURE.search(node.html or "", 4) else node.text()
    return text.replace("\xa0", " ").replace("\u200b", "").replace("\r\n", "\n").rstrip()


def is_line_numbers(text: str) -> bool:
    """A gutter that stands beside the code in a block of its own."""
    lines = text.split()
    return len(lines) > 1 and all(line.isdigit() for line in lines) and lines[:2] == ["1", "2"]


def code_language(node: LexborNode) -> str | None:
    """Highlighters name the language on the block, on the <code> in it, or on a wrapper."""
    inner = next((child for child in node.iter() if child.tag == "code"), None)
    holders = [inner, node] if inner else [node]
    while len(holders) < 5 and (parent := holders[-1].parent):
        holders.append(parent)
    for holder in holders:
        attributes = holder.attributes
        classes = attributes.get("class") or ""
        names = [attributes.get("data-language"), attributes.get("data-lang"), *_LANGUAGE.findall(classes)]
        if holder is node or holder is inner:
            names += [attributes.get("language"), *sorted(_BARE_LANGUAGES.intersection(classes.split()))]
        for name in names:
            if name and (name := name.lower()) not in _NO_LANGUAGE:
                return _ALIASES.get(name, name)
    return None


def _text_by_lines(root: LexborNode) -> str:
    """For highlighters that make each line an element, with or without a line feed of its own."""
    parts = [""]
    pending: list[LexborNode | None] = list(root.iter(include_text=True))[::-1]
    line_ended = False
    while pending:
        node = pending.pop()
        if node is None:
            line_ended = line_ended or not parts[-1].endswith("\n")
            continue
        tag = node.tag
        if tag in ("-text", "br"):
            text = node.text_content or "\n"
            parts.append("\n" + text if line_ended and not text.startswith("\n") else text)
            line_ended = False
            continue
        classes = node.attrs.get("class") or "" if node.is_element_node else ""
        if tag in _NOT_CODE or (
            is_gutter(classes) and not node.text().strip().lower().strip("0123456789.:| \ncopy")
        ):
            continue
        if tag in _LINE_TAGS or not _LINE_CLASSES.isdisjoint(classes.split()):
            if line_ended:
                parts.append("\n")
            # A line with no text is a blank line, and must be ended like any other.
            line_ended = False
            parts.append("")
            pending.append(None)
        pending.extend(list(node.iter(include_text=True))[::-1])
    return "".join(parts)
