"""The doc comments and attributes of a Rust item."""

import posixpath
import re
from dataclasses import dataclass, field
from textwrap import dedent

from lsp_search.installed.readers.files import PackageFiles
from lsp_search.installed.readers.syntax import block_comment_text

_DOC = re.compile(
    r"(?>.*?\bdoc\s*=\s*)"
    r"""(?:include_str!\s*\(\s*(?P<from_root>concat!\s*\(\s*env!\("CARGO_MANIFEST_DIR"\),\s*)?"""
    r""""(?P<file>[^"]+)"|r(?P<hashes>#*)"(?P<raw>.*)"(?P=hashes)|(?="|concat!))""",
    re.DOTALL,
)
_DEPRECATION_NOTE = re.compile(r'(?:note|deprecated)\s*=\s*"((?:[^"\\]|\\.)*+)"', re.DOTALL)
_PIECE = re.compile(r'"((?:[^"\\]|\\.)*+)"?|stringify!\(\s*+([^()]*+)\)', re.DOTALL)


@dataclass(slots=True)
class Attributes:
    lines: list[str] = field(default_factory=list)
    others: str = ""

    def add(self, text: str, path: str, files: PackageFiles) -> None:
        """Take in a comment or attribute of the file at `path`."""
        if text.startswith(("///", "//!")):
            if not text.startswith("////"):
                self.lines.append(text[3:].rstrip("\n").removeprefix(" "))
        elif text.startswith(("/**", "/*!")):
            self.lines.append(block_comment_text(text))
        elif not text.startswith("#"):
            return
        elif not (found := _DOC.match(text)):
            self.others += text
        elif found["file"]:
            folder = "." if found["from_root"] else posixpath.dirname(path)
            self.lines.append((files.read(posixpath.normpath(f"./{folder}/{found['file']}")) or b"").decode())
        else:
            pieces = map("".join, _PIECE.findall(text, found.end()))
            self.lines.append(found["raw"] or _unescape("".join(pieces)).removeprefix(" "))

    def has(self, pattern: str) -> re.Match[str] | None:
        """`pattern` is matched at the start of each attribute."""
        return re.search(rf"#!?\[\s*(?:{pattern})", self.others) if self.others else None

    def doc(self) -> str:
        doc = dedent("\n".join(self.lines)).strip("\n").rstrip()
        if (found := self.has("deprecated")) and (
            note := _DEPRECATION_NOTE.search(self.others, found.start())
        ):
            return f"{doc}\n\n> **Deprecated**: {' '.join(_unescape(note[1]).split())}".lstrip()
        return doc


def _unescape(literal: str) -> str:
    return re.sub(r"\\(\n\s*|.)", lambda found: "\n" if found[1] == "n" else found[1].strip(), literal)
