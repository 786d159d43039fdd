"""Python's docs come as the plain text that Sphinx writes. This turns that back into reST."""

import re

from lsp_search.markup.blocks import indented_end, run_end
from lsp_search.markup.rst import looks_like_code

_SIGNATURE = re.compile(
    r"(?:(?P<kind>class|exception)|classmethod|static|abstractmethod|async|coroutine|awaitable|property)? ?"
    r"@?[A-Za-z_][\w.]*(?:\(.*\)(?: -> .*)?)?|--?[\w?][\w-]*(?:[ =,].{0,40})?"
)
_NOTE = re.compile(r"(Note|Warning|See also|Tip|Hint|Important|Caution):")
_QUOTED = re.compile(r"""(?<![\w"])"("[^"]*"|[^"\s](?:[^"]{0,200}?[^"\s])?)"(?!")""")
_RULE = re.compile(r"([*=~\"+`-])\1{2,}")
_MAX_DEPTH = 8


def is_python_text(source: str) -> bool:
    """Its titles are underlined with stars, and it has none of reST's directives or literals."""
    return bool(re.match(r".+\n\*{3,}\n", source)) and not re.search(r"(?m)^ *\.\. \w|``\w", source)


def python_text_to_rst(source: str) -> str:
    return "\n".join(_convert([line.rstrip() for line in source.split("\n")], 0))


def _convert(lines: list[str], depth: int) -> list[str]:
    converted: list[str] = []
    at = 0
    while at < len(lines):
        end = max(run_end(lines, at, bool), at + 1)
        paragraph = lines[at:end]
        margin = len(lines[at]) - len(lines[at].lstrip())
        if lines[at][:2] in ("* ", "1.") or lines[at][1:3] == ". ":
            margin += len(lines[at].split()[0]) + 1
        body_end = indented_end(lines, end, margin) if lines[at] else end
        body = lines[end:body_end]
        first = next(filter(None, body), "")
        pad, head = " " * margin, lines[at].strip()
        if not head or head.startswith((">>>", "+-")):
            converted += paragraph
        elif len(paragraph) == 2 and _RULE.fullmatch(paragraph[1]):
            title = _literals(head).replace(" --- ", " — ")
            converted += [title, paragraph[1][0].replace("`", "^") * max(3, len(title))]
        elif body and depth < _MAX_DEPTH and (directive := _directive(paragraph)):
            converted += [f"{pad}.. {directive}", *_convert(body, depth + 1)]
            end = body_end
        elif body and (looks_like_code(first) or (paragraph[-1].endswith(":") and not _is_prose(first))):
            converted += [*_literals("\n".join(paragraph)).split("\n"), "", f"{pad}::", *body]
            end = body_end
        else:
            converted += _literals("\n".join(paragraph)).split("\n")
        at = end
    return converted


def _directive(paragraph: list[str]) -> str | None:
    head = paragraph[0].strip()
    if note := _NOTE.fullmatch(head):
        return note[1].lower().replace(" ", "") + "::"
    if not all(_SIGNATURE.fullmatch(line.strip()) and not line.endswith(".") for line in paragraph):
        return None
    if head.startswith("-"):
        return f"option:: {', '.join(map(str.strip, paragraph))}"
    kind, _, rest = head.partition(" ")
    if not (kind.isalpha() and rest):
        return f"{'function' if '(' in head else 'data'}:: {head}"
    return f"{kind if kind in ('class', 'exception') else 'method'}:: {rest}"


def _is_prose(line: str) -> bool:
    return bool(re.match(r' *(?:\* |\d+\. |\+-|[A-Z][a-z]+(?: [\w",*()]+){4})', line))


def _literals(text: str) -> str:
    text = re.sub(r"(?<=[a-z]-)\n *(?=[a-z])", "", text)  # a word that was wrapped at its hyphen
    return _QUOTED.sub(r"``\1``", text) if '"' in text else text
