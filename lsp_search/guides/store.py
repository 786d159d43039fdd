"""One manual in one file: its pages and their index, as arrays that are read straight from the disk."""

import mmap
import zlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import MsgspecError, msgpack

from lsp_search.common.folders import write_atomically
from lsp_search.common.words import terms
from lsp_search.guides.model import GuidePage, Reference, Section
from lsp_search.passages.chunks import ChunkIndex, ChunkIndexBuilder
from lsp_search.passages.postings import Array, Postings

FORMAT = 2  # raise it whenever what is written changes, the terms included
KINDS = ("section", "definition", "change")
_ALIGNMENT = 8
_Table = dict[str, tuple[str, int, int]]  # each array's type, offset and length


class Manual:
    """Raises OSError if the file is missing, and ValueError if it is damaged or outdated."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.arrays = read_arrays(path)
        if self.arrays.get("digest", [None])[0] != FORMAT:
            raise ValueError("another release wrote it")

    @property
    def about(self) -> bytes:
        return self.arrays["about"].tobytes()

    @property
    def size(self) -> int:
        """The number of sections."""
        return len(self.arrays["page"])

    @cached_property
    def paths(self) -> list[str]:
        return msgpack.decode(self.arrays["paths"].data, type=list[str])

    @cached_property
    def index(self) -> ChunkIndex:
        body, heading, trail = map(self._postings, ChunkIndex._fields[:3])
        return ChunkIndex(body, heading, trail, *(self.arrays[name] for name in ChunkIndex._fields[3:]))

    def _postings(self, name: str) -> Postings:
        return Postings(*(self.arrays[f"{name}.{part}"] for part in Postings._fields))

    def page(self, path: str) -> GuidePage | None:
        return self.page_at(self.paths.index(path)) if path in self.paths else None

    def page_at(self, number: int) -> GuidePage:
        start, end = self.arrays["page_bounds"][number : number + 2]
        return msgpack.decode(self.arrays["pages"][start:end].data, type=GuidePage)

    def section_at(self, number: int) -> tuple[GuidePage, Section]:
        page_number, place = self.place_of(number)
        page = self.page_at(page_number)
        return page, page.sections[place]

    def place_of(self, section: int) -> tuple[int, int]:
        """The number of its page, and its own number in that page."""
        pages = self.index.page
        return int(pages[section]), int(section - pages.searchsorted(pages[section]))

    def sections_with(self, phrase: str) -> list[int]:
        """The numbers of the sections that have this name or these words in a row, in the manual's order.

        Case, punctuation, endings and stop words are ignored, so check the text where they matter.
        """
        wanted, index = terms(phrase), self.index
        in_text = index.section[index.body.texts_with_phrase(wanted)]
        return [int(number) for number in np.union1d(in_text, index.heading.texts_with_phrase(wanted))]


def write(path: Path, pages: Iterable[GuidePage], about: bytes = b"") -> int:
    """The file appears whole or not at all. Returns the number of sections."""
    builder, encoded, paths, changelogs = ChunkIndexBuilder(), [], [], []
    kinds: list[int] = []
    targets: dict[tuple[str, str], int] = {}
    references: list[Reference] = []
    for number, page in enumerate(pages):
        builder.add_page(number, page.markdown.split("\n"), page.sections)
        starts = np.array([section.line for section in page.sections])
        lines = {"": 0} | page.anchors | {section.anchor: section.line for section in page.sections}
        places = (starts.searchsorted(list(lines.values()), side="right") - 1).clip(0) + len(kinds)
        if page.sections:
            targets |= {
                (page.path, anchor): place for anchor, place in zip(lines, places.tolist(), strict=True)
            }
        references += page.references
        kinds += [KINDS.index(section.kind) for section in page.sections]
        encoded.append(msgpack.encode(page))
        paths.append(page.path)
        changelogs.append(page.is_changelog)
    linked = [targets[key] for link in references if (key := (link.path, link.anchor)) in targets]
    content = b"".join(encoded)
    arrays: dict[str, Array] = {
        "digest": np.array([FORMAT, zlib.crc32(content)], np.uint32),
        "about": np.frombuffer(about, np.uint8),
        "paths": np.frombuffer(msgpack.encode(paths), np.uint8),
        "pages": np.frombuffer(content, np.uint8),
        "page_bounds": np.cumsum([0, *map(len, encoded)]),
        "is_changelog": np.array(changelogs, bool),
        "kind": np.array(kinds, np.uint8),
        "link_count": np.bincount(np.array(linked, int), minlength=len(kinds)).astype(np.int32),
    }
    for name, part in builder.build()._asdict().items():
        if isinstance(part, Postings):
            arrays |= {f"{name}.{field}": array for field, array in part._asdict().items()}
        else:
            arrays[name] = part
    write_arrays(path, arrays)
    return len(kinds)


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    """The arrays, then their table, then the table's length: a file that was cut short cannot be read."""
    table: _Table = {}
    parts, offset = [], 0
    for name, array in arrays.items():
        table[name] = (array.dtype.str, offset, array.size)
        parts.append(array.tobytes() + bytes(-array.nbytes % _ALIGNMENT))
        offset += len(parts[-1])
    encoded = msgpack.encode(table)
    write_atomically(path, b"".join([*parts, encoded, len(encoded).to_bytes(4)]))


def read_arrays(path: Path) -> dict[str, Array]:
    """The file stays mapped for as long as any of its arrays is in use."""
    with path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        table = msgpack.decode(content[-4 - int.from_bytes(content[-4:]) : -4], type=_Table)
        return {
            name: np.frombuffer(content, kind, size, offset) for name, (kind, offset, size) in table.items()
        }
    except (MsgspecError, TypeError) as error:
        raise ValueError(str(error)) from None
