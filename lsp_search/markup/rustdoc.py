"""Rust's doc comments: Markdown, but for hidden lines of code and links to items."""

import re

from lsp_search.markup.blocks import Fence, runs

_TEST_ATTRIBUTE = re.compile(
    r"rust|rs|no_run|ignore.*|should_panic|compile_fail|edition\d+|test_harness|E\d+|"
)
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]+)\]:\s*+(\S++) *$", re.MULTILINE)
# Code comes first, so that brackets within it are left alone.
_CODE_OR_LINK = re.compile(
    r"(?P<code>`[^`]{1,300}`)"
    r"|(?<![\w\\#\]])\[(?P<label>(?:`[^`]{1,200}`|[^\[\]`]){1,200})\]"
    r"(?:\((?P<target>(?:[^()\s]|\(\)){1,500})\)|\[(?P<reference>[^\[\]]{0,200})\])?"
)
_SEAM = "\0"


def rustdoc_to_markdown(doc: str) -> str:
    parts = list(runs(doc))
    definitions = (found for part in parts if isinstance(part, str) for found in _DEFINITION.finditer(part))
    targets = {found[1].lower(): found[2] for found in definitions}
    return "\n".join(_prose(part, targets) if isinstance(part, str) else _code(part) for part in parts)


def _prose(text: str, targets: dict[str, str]) -> str:
    text = _CODE_OR_LINK.sub(lambda found: _link(found, targets) + _SEAM, _DEFINITION.sub("", text))
    # [`Vec`]`<T>` is two code spans that touch, which without the link must become one.
    return text.replace(f"`{_SEAM}`", "").replace(_SEAM, "")


def _code(fence: Fence) -> str:
    if others := [word for word in re.split(r"[,\s]+", fence.info) if not _TEST_ATTRIBUTE.fullmatch(word)]:
        return fence.written(others[0].replace("not_rust", "text"))
    shown = (line for line in fence.lines if line.split(None, 1)[:1] != ["#"])
    lines = [line.replace("##", "#", 1) if line.lstrip().startswith("##") else line for line in shown]
    return fence._replace(lines=lines).written("rust")


def _link(found: re.Match[str], targets: dict[str, str]) -> str:
    if not (label := found["label"]):
        return found[0]
    target = found["target"] or targets.get(" ".join((found["reference"] or label).lower().split()))
    if target and target.startswith(("http://", "https://")):
        return f"[{label}]({target})"
    if target is not None or found["reference"] or label.startswith("`"):
        return re.sub(r"^(`?)[a-z]+@", r"\1", label)
    return f"`{label}`" if re.fullmatch(r"[A-Z]\w+|\w+(?:::\w+)+(?:\(\)|!)?", label) else found[0]
