"""reST's directives (`.. name:: argument`), Sphinx's included."""

import re
from collections.abc import Sequence

from lsp_search.common.escape import code_block, code_span, escape_inline
from lsp_search.markup.blocks import dedent, labelled, pipe_table, quote, run_end
from lsp_search.markup.rst_fields import FIELD, Convert, items

_CODE = {"code", "code-block", "sourcecode"}
_CODE_IN = {
    **dict.fromkeys(("doctest", "testcode", "ipython", "jupyter-execute"), "python"),
    **dict.fromkeys(("testoutput", "parsed-literal", "csv-table", "productionlist"), "text"),
    "console": "console",
}
VERSION_NOTES = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": "Deprecated since version",
}
ADMONITIONS = {
    "note", "warning", "tip", "hint", "important", "caution", "danger", "attention", "error", "seealso",
    "todo",
}  # fmt: skip
_TITLED = {"admonition", "topic", "rubric", "sidebar", "tab", "group-tab", "tab-item", "dropdown", "card"}
_CONTAINERS = {
    "plot", "only", "container", "table", "autosummary", "glossary", "hlist", "rst-class", "grid", "ifconfig",
}  # fmt: skip
_UNSHOWN = {
    "image", "figure", "raw", "include", "literalinclude", "toctree", "contents", "index", "highlight",
    "meta", "module", "currentmodule", "testsetup", "testcleanup", "sectionauthor", "moduleauthor", "role",
    "default-role",
}  # fmt: skip

_OTHERS = {"math", "list-table"}
KNOWN = _OTHERS.union(_CODE, _CODE_IN, VERSION_NOTES, ADMONITIONS, _TITLED, _CONTAINERS, _UNSHOWN)


def split_options(body: Sequence[str]) -> tuple[dict[str, str], Sequence[str]]:
    """A directive's `:name: value` lines, and its content."""
    options: dict[str, str] = {}
    at = 0
    while at < len(body) and (field := FIELD.match(body[at])):
        end = run_end(body, at + 1, lambda line: line.startswith(" "))
        options[field[1]] = " ".join([body[at][field.end() :], *map(str.strip, body[at + 1 : end])]).strip()
        at = end
    return options, body[at:]


def directive(name: str, argument: str, body: Sequence[str], convert: Convert) -> str:
    """`name` is in lower case, without its domain."""
    body = split_options(body)[1]
    text = "\n".join(dedent(body))
    if name in _UNSHOWN:
        return ""
    if name in _CODE:
        return code_block(text, re.sub(r"^(?:pycon|py|python3|)(?:\+.*)?$", "python", argument))
    if name in _CODE_IN or (name == "plot" and text and ">>>" not in text):
        return code_block(text, _CODE_IN.get(name, "python"))
    if name == "math":
        return code_block(f"{argument}\n{text}", "latex")
    if name in VERSION_NOTES:
        version, _, remark = argument.partition(" ")
        label = f"{VERSION_NOTES[name]} {escape_inline(version)}".strip()
        return quote(labelled(f"**{label}**", convert([remark, *body])))
    if name in ADMONITIONS:
        label = "See also" if name == "seealso" else name.capitalize()
        return quote(labelled(f"**{label}**", convert([argument, *body])))
    if name == "list-table" and (rows := _list_rows(body, convert)):
        return pipe_table(rows)
    if name in _CONTAINERS or not argument:
        return convert(body)
    title = f"**{convert([argument])}**" if name in _TITLED else code_span(argument)
    return f"{title}\n\n{convert(body)}".strip()


def _list_rows(body: Sequence[str], convert: Convert) -> list[list[str]]:
    rows = (
        [convert([cell[2:], *more]) for cell, more in items([head[1:].strip(), *rest])]
        for head, rest in items(body)
    )
    return [row for row in rows if row]
