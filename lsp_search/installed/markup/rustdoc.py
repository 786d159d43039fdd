"""Rust's doc comments: Markdown, but for hidden lines of code and links to items."""

import re

from lsp_search.common.escape import code_block
from lsp_search.installed.markup.blocks import Fence, prose_and_code, split_lines

_TEST_ATTRIBUTE = re.compile(
    r"rust|rs|no_run|ignore.*|should_panic|compile_fail|edition\d+|test_harness|E\d+|"
)
_DEFINITION = re.compile(r" {0,3}\[([^\[\]]+)\]:\s*(\S*)\s*")
# Code comes first, so that brackets within it are left alone.
_CODE_OR_LINK = re.compile(
    r"(?P<code>`[^`]{1,300}`)"
    r"|(?<![\w\\#\]])\[(?P<label>(?:`[^`]{1,200}`|[^\[\]`]){1,200})\]"
    r"(?:\((?P<target>(?:[^()\s]|\(\)){1,500})\)|\[(?P<reference>[^\[\]]{0,200})\])?"
)


def rustdoc_to_markdown(doc: str) -> str:
    targets: dict[str, str] = {}
    runs: list[list[str] | Fence] = []
    for _, block in prose_and_code(split_lines(doc)):
        if isinstance(block, Fence):
            runs.append(block)
        elif found := _DEFINITION.fullmatch(block):
            targets[found[1].lower()] = found[2]
        else:
            line = "#" + block if re.match("#{1,5} ", block) else block
            if runs and isinstance(runs[-1], list):
                runs[-1].append(line)
            else:
                runs.append([line])
    return "\n".join(
        _code(run)
        if isinstance(run, Fence)
        else _CODE_OR_LINK.sub(lambda found: _link(found, targets), "\n".join(run))
        for run in runs
    )


def _code(fence: Fence) -> str:
    others = [word for word in re.split(r"[,\s]+", fence.info) if not _TEST_ATTRIBUTE.fullmatch(word)]
    lines = fence.lines
    if not others:
        shown = (line for line in lines if line.split(None, 1)[:1] != ["#"])
        lines = [line.replace("##", "#", 1) if line.lstrip().startswith("##") else line for line in shown]
    block = code_block("\n".join(lines), others[0] if others else "rust")
    return "\n".join(fence.margin + line for line in block.split("\n"))


def _link(found: re.Match[str], targets: dict[str, str]) -> str:
    if not (label := found["label"]):
        return found[0]
    target = found["target"] or targets.get(" ".join((found["reference"] or label).lower().split()))
    if target and target.startswith(("http://", "https://")):
        return f"[{label}]({target})"
    if target is not None or found["reference"] or label.startswith("`"):
        return re.sub(r"^(`?)[a-z]+@", r"\1", label)
    return f"`{label}`" if re.fullmatch(r"[A-Z]\w+|\w+(?:::\w+)+(?:\(\)|!)?", label) else found[0]
