"""A doc's first paragraph as plain text. It is taken for every entry, so it parses nothing."""

import re

from lsp_search.markup.kinds import Markup
from lsp_search.markup.rst_inline import shown_name

SCANNED_CHARACTERS = 2000

_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")
_FENCED = re.compile(r"^[ \t]*```.*?(?:^[ \t]*```|\Z)", re.MULTILINE | re.DOTALL)
# A heading, directive, note, doctest, badge, table, tag or a C function's signature.
_NOT_PROSE = re.compile(
    r"#+ [^\n]*$|\.\. |>>>|!!! |\?\?\?|\[?!\[|[|@]|:\w[^:`\n]*:\s|\[[^\]\n]+\]: |[-=~*^#]{3}"
    r"|[^\n]*\n[ \t]*[-=~^]{3,}\s|[\w.]+\((?:[^()]|\([^()]*\))*\)(?: *-+> [^\n]*)?$"
)
_PARAGRAPH_END = re.compile(r"\n[ \t]*(?:@[a-z]|:\w[^:`\n]*:\s|>>>|\.\. |(?:Args|Returns|Raises):\n)")
_DESCRIPTION_TAG = re.compile(r"@(?:description|desc|summary|classdesc|deprecated(?= \w))\s+")
_MARKS = re.compile(
    r"(?::[\w-]{1,30}){1,3}:`(?P<role>[^`<]{1,200})(?:<[^`]{0,200})?`"
    r"|`(?P<titled>[^`<]{1,200}) <[^`]{1,300}>`__?"
    r"|`+(?P<code>[^`]{1,300})`+"
    r"|\{@\w+\s+(?:[^\s|{}]{1,300}[\s|]+(?=[^\s}]))?(?P<tag>[^{}]{1,200})\}"
    r"|!\[[^\]]{0,200}\]\([^)]{0,500}\)"
    r"|(?<![\w\]])\[(?P<label>[^\[\]]{1,200})\](?:\([^()\s]{0,500}(?:\(\))?\)|\[[^\[\]]{0,200}\]|(?P<bare>))"
    r"|(?<![\w*])\*{1,2}(?P<stressed>\w[^*]{0,100}(?<=[\w.:]))\*{1,2}(?![\w*])"
)
_HTML = re.compile(
    r"</?(?:a|b|br|code|div|em|h\d|i|img|p|picture|source|span|strong|sub|sup)\b[^<>]*>|<!--.*?-->"
)


def summary(doc: str, markup: Markup) -> str:
    text = doc[:SCANNED_CHARACTERS].replace("\r\n", "\n")
    if "```" in text:
        text = _FENCED.sub("\n", text)
    if markup == "jsdoc":
        text = _DESCRIPTION_TAG.sub(lambda tag: "\n\nDeprecated: " if "depr" in tag[0] else "\n\n", text)
    for paragraph in _PARAGRAPH_BREAK.split(text):
        paragraph = paragraph.strip()
        if _NOT_PROSE.match(paragraph + "\n"):
            continue
        if line := plain(_PARAGRAPH_END.split(paragraph, 1)[0], markup):
            return line[:-1] if line.endswith("::") else line
    return " ".join(text.partition(") -> ")[2].split())  # all that some C functions say


def plain(text: str, markup: Markup) -> str:
    """A short run of text on one line, without its inline markup."""

    def unmark(found: re.Match[str]) -> str:
        label = found["label"]
        if found["role"]:
            return shown_name(found["role"].strip())
        if label is None:
            return found[found.lastgroup].strip() if found.lastgroup else ""
        is_link = found["bare"] is None or markup in ("rustdoc", "godoc")
        return label.replace("`", "") if is_link else found[0]

    line = " ".join(text.split())
    if markup in ("markdown", "rustdoc"):
        line = _HTML.sub("", line)
    return _MARKS.sub(unmark, line).strip()
