"""A run of reST text as Markdown. Docstrings mix in Markdown's own inline markup, which is kept."""

import re
from collections.abc import Mapping

from lsp_search.common.escape import code_span, escape_inline, link, link_target

# Every part is bounded, so that an unclosed mark costs a fixed amount.
_INLINE = re.compile(
    r"""(?=[`:\[<*\\_]|http)(?:
      (?P<ticks>```?)(?P<literal>[^`].{0,400}?)(?P=ticks)(?!`)
    | :(?:[\w+-]{1,30}:){0,2}?(?P<role>[\w-]{1,30}):`(?P<content>[^`]{1,400})`
    | \[(?P<label>[^\[\]]{1,200})\]
      (?:\((?P<url>[^()\s]{1,500})\)|(?<=`\])\[[\w.]{0,200}\]|\[\w+[.-][\w.-]{1,200}\]|\[\])
    | `(?P<old_style>[\w.()-]{1,60})'(?![\w`])
    | `(?P<quoted>[^`]{1,400})`(?P<reference>__?(?!\w))?
    | <?(?P<bare>https?://[^\s<>`]{0,500}[\w/=\#])>?
    | (?<![\w*\\])(?P<stars>\*\*?)(?P<stressed>[^\s*](?:[^*]{0,200}?[^\s*(,])?)(?P=stars)(?![\w*])
    | \[(?P<footnote>[\w\#*]{1,30})\]_
    | \\(?P<escaped>[ *`_|<>]|(?<=`\\)\w)
    | (?<=[^\W_])(?P<word_end>_)(?![\w(]))""",
    re.VERBOSE | re.DOTALL,
)
_LAST_WORD = re.compile(r"(?<![\w.])[^\W_][\w.-]*$")
_MAY_NEED_ESCAPING = re.compile(r"[`*\[\]|\\<&~_]")
# A project's own short name for a module, which its docs leave out: `_orm.Session`.
_MODULE_ALIAS = re.compile(r"^_[a-z]+\.(?=[A-Za-z])")
_TITLED = re.compile(r"(.*?)<([^<>]+)>", re.DOTALL)
_DEFAULT_ROLE = re.compile(r"~?\.?\w[\w.]*|[^<>]+ <~?\w+(?:\.\w+)+>")
_PROSE_ROLES = {"ref", "doc", "term", "abbr", "dfn", "emphasis", "guilabel", "menuselection", "sub", "sup"}
_VERBATIM_ROLES = {"math", "file", "code", "samp", "command", "kbd"}
_NUMBERED_ROLES = {
    "pep": "PEP ",
    "rfc": "RFC ",
    "issue": "#",
    "pr": "#",
    "ticket": "#",
    "gh": "#",
    "cve": "CVE-",
}


class Inline:
    def __init__(self, targets: Mapping[str, str]) -> None:
        """`targets` maps a lower-case reference name to its URL."""
        self.targets = targets

    def __call__(self, text: str) -> str:
        if not _MAY_NEED_ESCAPING.search(text) and "://" not in text:
            return text
        parts, position = [], 0
        for found in _INLINE.finditer(text):
            before = text[position : found.start()]
            if not found["word_end"]:
                parts += [_escaped(before), self._convert(found)]
            elif (word := _LAST_WORD.search(before[-60:])) and word[0].lower() in self.targets:
                parts += [_escaped(before.removesuffix(word[0])), self._reference(word[0])]
            else:
                continue
            position = found.end()
        return "".join([*parts, _escaped(text[position:])])

    def role(self, role: str, title: str | None, target: str) -> str:
        """:role:`title <target>`"""
        if title is None and role in _NUMBERED_ROLES:
            return escape_inline(_NUMBERED_ROLES[role] + target)
        if title is None and role == "ref":  # the title that it stands for is unknown
            title = target.replace("_", " ")
        elif title is None:
            title = target if role in _VERBATIM_ROLES else shown_name(target)
        return _escaped(title) if role in _PROSE_ROLES else code_span(title)

    def link(self, text: str, url: str) -> str:
        return link(text, url) if url.startswith(("http://", "https://")) else escape_inline(text)

    def titled_role(self, role: str, content: str) -> str:
        titled = content.endswith(">") and role not in _VERBATIM_ROLES and _TITLED.fullmatch(content)
        if titled:
            return self.role(role, titled[1].strip() or None, titled[2])
        return self.role(role, None, content)

    def _convert(self, found: re.Match[str]) -> str:
        if code := found["literal"] or found["old_style"]:
            return code_span(code)
        if found["role"]:
            return self.titled_role(found["role"].lower(), found["content"])
        if found["label"]:
            label, url = self(found["label"]), found["url"] or ""
            if url and not re.search("[/#.]", url):  # a call such as `table[key](value)`
                return escape_inline(found[0])
            return f"[{label}]({link_target(url)})" if url.startswith(("http://", "https://")) else label
        if found["reference"]:
            return self._reference(found["quoted"])
        if name := found["quoted"]:
            return self.titled_role("any", name) if _DEFAULT_ROLE.fullmatch(name) else code_span(name)
        if found["bare"]:
            return f"<{found['bare']}>"
        if found["stressed"]:
            return found["stars"] + self(found["stressed"]) + found["stars"]
        if found["footnote"]:
            return escape_inline(f"[{found['footnote']}]")
        return escape_inline(found["escaped"].strip())

    def _reference(self, content: str) -> str:
        if titled := _TITLED.fullmatch(content):
            url = "".join(titled[2].split())
            return self.link(titled[1].strip() or url, self.targets.get(titled[2].lower()[:-1], url))
        return self.link(content, self.targets.get(" ".join(content.lower().split()), ""))


def shown_name(target: str) -> str:
    """What Sphinx shows for a reference to `~tea.Pot`, `.Pot` or `_tea.Pot`."""
    return target[1:].rpartition(".")[2] if target[:1] == "~" else _MODULE_ALIAS.sub("", target.lstrip("!."))


def _escaped(text: str) -> str:
    return escape_inline(text) if _MAY_NEED_ESCAPING.search(text) else text
