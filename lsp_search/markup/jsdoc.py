"""JSDoc and TSDoc: a Markdown description followed by `@tags`."""

import re

from lsp_search.common.escape import code_block, code_span, link
from lsp_search.markup.blocks import dedent, hang, labelled, quote, read_fence, runs, split_lines

_TAG = re.compile(r"\s*@([A-Za-z]+)(?:\s+|$|(?=\{))")
_INLINE = re.compile(
    r"`[^`]{1,300}`|\{@(?:link|linkcode|linkplain|see)\s+(?P<target>[^\s|{}]{1,500})(?P<label>[^{}]{0,300})\}"
    r"|(?P<generic>(?<=\w)<(?=[A-Z])|<(?=[A-Z]\w*[ />]))"
)
# Older libraries set examples off by a few spaces, which is too few for Markdown.
_INDENTED_EXAMPLE = re.compile(r"(?<=:\n\n) {2,}+(?![-*+] |\d+\. ).+(?:\n++ {2}.*)*+")
_NAME = re.compile(r"(\[[^\]]*\]+|\S*)\s*(?:-\s+)?")
_LISTS = {
    **dict.fromkeys(("param", "arg", "argument"), "Parameters"),
    **dict.fromkeys(("template", "typeParam"), "Type parameters"),
    **dict.fromkeys(("property", "prop"), "Properties"),
}
_SECTIONS = {"returns": "Returns", "return": "Returns", "throws": "Throws", "exception": "Throws"}
_ORDER = ("", "Parameters", "Type parameters", "Properties", "Returns", "Throws", "Examples", "See also")
_DESCRIPTIONS = {"", "description", "desc", "summary", "remarks", "classdesc", "fileoverview"}
_REMARKS = {
    "since": "Since",
    "version": "Version",
    "default": "Default",
    "defaultValue": "Default",
    "experimental": "Experimental",
    "beta": "Beta",
    "note": "Note",
}


def jsdoc_to_markdown(doc: str) -> str:
    sections: dict[str, list[str]] = {title: [] for title in _ORDER}
    for tag, text in tags(doc):
        if tag in _DESCRIPTIONS:
            # A description often begins by repeating the summary.
            if sections[""] and text.startswith(sections[""][-1]):
                sections[""].pop()
            sections[""].append(_prose(text))
        elif tag == "deprecated":
            sections[""].insert(0, quote(labelled("**Deprecated**", _prose(text))))
        elif tag in _REMARKS:
            sections[""].append(labelled(f"**{_REMARKS[tag]}**", _prose(text)))
        elif tag in _LISTS:
            sections[_LISTS[tag]].append(_parameter(text))
        elif tag in _SECTIONS:
            kind, text = _split_type(text)
            sections[_SECTIONS[tag]].append(labelled(kind, _prose(text.removeprefix("- "))))
        elif tag == "example":
            sections["Examples"].append(_example(text))
        elif tag == "see":
            sections["See also"].append(hang("- ", _prose(text)))
    blocks = []
    for title, parts in sections.items():
        joint = "\n" if title == "See also" or title in _LISTS.values() else "\n\n"
        if body := joint.join(filter(None, parts)):
            blocks.append(f"## {title}\n\n{body}" if title else body)
    return "\n\n".join(blocks)


def tags(doc: str) -> list[tuple[str, str]]:
    """Each tag with its text. The description comes first, under an empty tag."""
    lines = split_lines(doc)
    starts, index = [], 0
    while index < len(lines):
        if (tag := _TAG.match(lines[index])) and not tag[1][0].isupper():
            starts.append((index, tag))
        index = fenced[1] if (fenced := read_fence(lines, index)) else index + 1
    ends = [*(index for index, _ in starts), len(lines)]
    found = [("", "\n".join(lines[: ends[0]]).strip())]
    for (start, tag), end in zip(starts, ends[1:], strict=True):
        rest = dedent(lines[start + 1 : end])
        found.append((tag[1], "\n".join([lines[start][tag.end() :], *rest]).strip()))
    return found


def _split_type(text: str) -> tuple[str, str]:
    if text.startswith("{") and not text.startswith("{@"):
        depth = 0
        for brace in re.finditer("[{}]", text):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                return code_span(text[1 : brace.start()]), text[brace.end() :].strip()
    return "", text


def _parameter(text: str) -> str:
    kind, text = _split_type(text)
    name = _NAME.match(text)
    assert name  # the pattern matches anything
    label = code_span(name[1]) + (f" ({kind})" if kind else "")
    return hang("- ", labelled(label, _prose(text[name.end() :])))


def _example(text: str) -> str:
    if "```" in text:
        return _prose(text)
    if text.startswith("<caption>"):
        caption, _, code = text.removeprefix("<caption>").partition("</caption>")
        return f"{_prose(caption)}\n\n{code_block(code, 'js')}"
    return code_block(text, "js") if text else ""


def _prose(text: str) -> str:
    if "```" not in text:
        text = _INDENTED_EXAMPLE.sub(lambda found: code_block("\n".join(dedent(found[0].split("\n")))), text)
    return "\n".join(
        _INLINE.sub(_inline, run) if isinstance(run, str) else run.written(run.info.partition(" ")[0] or "js")
        for run in runs(text)
    ).strip("\n")


def _inline(found: re.Match[str]) -> str:
    if found["generic"]:  # `Promise<T>` and `<Route>` are not HTML
        return "\\<"
    if not (target := found["target"]):
        return found[0]
    label = found["label"].strip(" |\n")
    if not target.startswith(("http://", "https://")):
        return label or code_span(target)
    return f"[{label}]({target})" if "`" in label else link(label or target, target)
