"""Code with text between it: a Jupyter notebook, or an example of Sphinx-Gallery."""

import re
import textwrap
from typing import Any

import msgspec

from lsp_search.common.escape import code_block
from lsp_search.guides.reading.docstrings import split_module

MAX_OUTPUT_LINES = 20

_GALLERY_TEXT = re.compile(r"(?m)^(?:# ?%%.*|#{20,})\n((?:#.*\n)*)")


class _Output(msgspec.Struct):
    text: str | list[str] = ""
    data: dict[str, Any] = {}


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    outputs: list[_Output] = []


class _Kernel(msgspec.Struct):
    name: str = "python"


class _Metadata(msgspec.Struct):
    language_info: _Kernel = msgspec.field(default_factory=_Kernel)


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def notebook_to_markdown(text: str) -> str:
    """Empty if it is no notebook."""
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except (msgspec.DecodeError, RecursionError):
        return ""
    blocks = []
    for cell in notebook.cells:
        source = "".join(cell.source)
        if cell.cell_type == "markdown":
            blocks.append(source)
        elif cell.cell_type == "raw":  # on a Sphinx site it is reST
            blocks.append(f"````````{{eval-rst}}\n{source}\n````````")
        elif cell.cell_type == "code" and source.strip():
            blocks.append(code_block(source, notebook.metadata.language_info.name))
            printed = "".join(_printed(output) for output in cell.outputs).split("\n")
            if any(printed):
                blocks.append(code_block("\n".join(printed[:MAX_OUTPUT_LINES]), "text"))
    return "\n\n".join(blocks)


def gallery_to_rst(source: str) -> str:
    """Empty if it does not start with a docstring that has a title."""
    text, code = split_module(source)
    if not re.search(r"\n[=-]{3}", text):
        return ""
    blocks = [text]
    for number, part in enumerate(_GALLERY_TEXT.split(code)):
        if number % 2:
            blocks.append(re.sub(r"(?m)^# ?", "", part))
        elif part.strip():
            blocks.append(".. code:: python\n\n" + textwrap.indent(part, "   "))
    return "\n\n".join(blocks)


def _printed(output: _Output) -> str:
    is_picture = any(kind.startswith("image/") for kind in output.data)
    text = output.text or ("" if is_picture else output.data.get("text/plain", ""))
    return "".join(map(str, text)) if isinstance(text, str | list) else ""
