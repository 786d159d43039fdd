"""A run of reST text as Markdown. Docstrings mix in Markdown's own inline markup, which is kept."""

import re
from collections.abc import Mapping

from lsp_search.common.escape import code_span, escape_inline, link

# Every part is bounded, so that an unclosed mark costs a fixed amount.
_INLINE = re.compile(
    r"""(?P<ticks>```?)(?P<literal>[^`].{0,400}?)(?P=ticks)(?!`)
    | :(?:[\w+-]{1,30}:){0,2}?(?P<role>[\w-]{1,30}):`(?P<content>[^`]{1,400})`
    | \[(?P<label>[^\[\]]{1,200})\]
      (?:\((?P<url>[^()\s]{1,500})\)|(?<=`\])\[[\w.]{0,200}\]|\[\w+\.[\w.]{1,200}\])
    | `(?P<old_style>[\w.()-]{1,60})'(?![\w`])
    | `(?P<quoted>[^`]{1,400})`(?P<reference>__?(?!\w))?
    | <?(?P<bare>https?://[^\s<>`]{0,500}[\w/=\#])>?
    | (?<![\w*\\])(?P<stars>\*\*?)(?P<stressed>[^\s*](?:[^*]{0,200}?[^\s*(,])?)(?P=stars)(?![\w*])
    | \[(?P<footnote>[\w\#*]{1,30})\]_
    | \\(?P<escaped>[ *`_|])
    | (?<![\w.])(?P<word>[^\W_][\w-]{0,60}(?<!_))_(?![\w(])""",
    re.VERBOSE | re.DOTALL,
)
_TITLED = re.compile(r"(.*?)<([^<>]+)>", re.DOTALL)
_PROSE_ROLES = {"ref", "doc", "term", "abbr", "dfn", "emphasis", "guilabel", "menuselection", "sub", "sup"}
_NUMBERED_ROLES = {"pep": "PEP ", "rfc": "RFC ", "issue": "#", "pr": "#", "ticket": "#", "gh": "#"}


def inline(text: str, targets: Mapping[str, str]) -> str:
    """`targets` maps a lower-case reference name to its URL."""
    parts, position = [], 0
    for found in _INLINE.finditer(text):
        parts += [escape_inline(text[position : found.start()]), _convert(found, targets)]
        position = found.end()
    return "".join([*parts, escape_inline(text[position:])])


def _convert(found: re.Match[str], targets: Mapping[str, str]) -> str:
    if code := found["literal"] or found["old_style"]:
        return code_span(code)
    if found["role"]:
        return _role(found["role"].lower(), found["content"])
    if found["label"]:
        label, url = inline(found["label"], targets), found["url"] or ""
        if url and not re.search("[/#.]", url):  # a call such as `table[key](value)`
            return escape_inline(found[0])
        return f"[{label}]({url})" if url.startswith(("http://", "https://")) else label
    if found["reference"]:
        return _reference(found["quoted"], targets)
    if found["quoted"]:
        name = found["quoted"]
        return _role("any", name) if re.fullmatch(r"~?\.?\w[\w.]*", name) else code_span(name)
    if found["bare"]:
        return f"<{found['bare']}>"
    if found["stressed"]:
        return found["stars"] + inline(found["stressed"], targets) + found["stars"]
    if found["footnote"]:
        return escape_inline(f"[{found['footnote']}]")
    if found["word"]:
        known = found["word"].lower() in targets
        return _reference(found["word"], targets) if known else escape_inline(found[0])
    return escape_inline(found["escaped"].strip())


def _role(role: str, content: str) -> str:
    if role == "math":
        return code_span(content)
    if titled := _TITLED.fullmatch(content):
        content = titled[1].strip() or titled[2]
    elif content.startswith("~"):
        content = content[1:].rpartition(".")[2]
    elif role != "file":
        content = content.lstrip("!.")
    if role in _NUMBERED_ROLES and not titled:
        return escape_inline(_NUMBERED_ROLES[role] + content)
    return escape_inline(content) if role in _PROSE_ROLES else code_span(content)


def _reference(content: str, targets: Mapping[str, str]) -> str:
    if titled := _TITLED.fullmatch(content):
        url = "".join(titled[2].split())
        content = titled[1].strip() or url
    else:
        url = targets.get(" ".join(content.lower().split()), "")
    return link(content, url) if url.startswith(("http://", "https://")) else escape_inline(content)
