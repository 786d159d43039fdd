"""Parameters, results and exceptions, as numpydoc, Google style and Sphinx's field lists write them."""

import re
from collections.abc import Callable, Iterator, Sequence

from lsp_search.common.escape import code_span, escape_inline
from lsp_search.markup.blocks import dedent, hang, indented_end, labelled

Convert = Callable[[Sequence[str]], str]  # lines of reST to Markdown

FIELD = re.compile(r":([^\W\d][^:`]{0,100}):(?: +|$)")
NAMED_SECTIONS = {
    "args", "arguments", "parameters", "params", "keyword args", "keyword arguments", "kwargs",
    "other parameters", "attributes", "methods", "raises", "warns", "see also", "receives",
}  # fmt: skip
RESULT_SECTIONS = {"returns", "return", "yields", "yield"}
PROSE_SECTIONS = {
    "example",
    "examples",
    "note",
    "notes",
    "warning",
    "warnings",
    "references",
    "todo",
    "usage",
}

_FIELD_SECTIONS = {
    **dict.fromkeys(("param", "parameter", "arg", "argument", "key", "keyword", "kwarg"), "Parameters"),
    **dict.fromkeys(("var", "ivar", "cvar"), "Attributes"),
    **dict.fromkeys(("raises", "raise", "except", "exception"), "Raises"),
    **dict.fromkeys(("returns", "return", "rtype"), "Returns"),
    **dict.fromkeys(("yields", "yield"), "Yields"),
}
_NAMES = re.compile(r"[\\*]{0,4}[\w.]+(?:, ?[\\*]{0,4}[\w.]+)*")
_GOOGLE_ITEM = re.compile(
    r"([\\*]{0,4}[\w.]+(?:(?:,| and) \w+)*|`[^`]+`)(?: ?\((.{1,200}?)\))?(?: ?:| --?)(?: +|$)"
)


def items(lines: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each unindented line, with the indented block under it."""
    index = 0
    while index < len(lines):
        end = indented_end(lines, index + 1)
        if lines[index] or end > index + 1:
            yield lines[index].strip(), dedent(lines[index + 1 : end])
        index = end


def numpy_item(head: str, body: list[str], section: str, convert: Convert) -> str | None:
    """`name : type` above its description. None when the line is prose."""
    names, colon, kind = (part.strip() for part in re.sub(r"^([\w*]+): ", r"\1 : ", head).partition(" :"))
    is_named = _NAMES.fullmatch(names)
    if not (is_named or body or (colon and section == "see also")):
        return None
    if section == "see also":
        label = ", ".join(code_span(name) for name in names.split(",")) if is_named else convert([names])
        return _item(label, "", convert([kind, *body]))
    return _item(_name(names) if is_named else convert([names]), convert([kind]), convert(body))


def google_section(lines: Sequence[str], convert: Convert) -> str:
    """`name (type): description`, continued on indented lines."""
    found = [(_GOOGLE_ITEM.match(head), head, body) for head, body in items(lines)]
    if not found or not found[0][0]:
        return convert(lines)
    described: list[tuple[re.Match[str], list[str]]] = []
    for item, head, body in found:
        if item:
            described.append((item, [head[item.end() :], *body]))
        else:
            described[-1][1].extend([head, *body])
    return "\n".join(
        _item(_name(item[1]), convert([item[2] or ""]), convert(text)) for item, text in described
    )


def field_list(lines: Sequence[str], convert: Convert) -> str:
    fields = [
        (field[1].split(), convert([head[field.end() :], *body]))
        for head, body in items(lines)
        if (field := FIELD.match(head))
    ]
    types = {words[-1]: text for words, text in fields if words[0] in ("type", "vartype")}
    sections: dict[str, list[str]] = {}
    for (tag, *words), text in fields:
        if tag in ("type", "vartype", "meta"):
            continue
        section = _FIELD_SECTIONS.get(tag, "")
        if not section:
            item = _item(f"**{escape_inline(' '.join([tag, *words]))}**", "", text)
        elif words:
            item = _item(_name(words[-1]), types.get(words[-1]) or convert([" ".join(words[:-1])]), text)
        else:
            item = labelled("Type", text) if tag == "rtype" else text
        sections.setdefault(section, []).append(item)
    return "\n\n".join(
        (f"## {title}\n\n" if title else "")
        + ("\n\n" if title.lower() in RESULT_SECTIONS else "\n").join(parts)
        for title, parts in sections.items()
    )


def _name(name: str) -> str:
    return code_span(name.replace("\\", "").strip("`"))


def _item(name: str, kind: str, text: str) -> str:
    return hang("- ", labelled(f"{name} ({kind})" if kind else name, text))
