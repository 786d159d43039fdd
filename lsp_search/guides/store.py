"""One manual in one file: its pages and their index, as arrays that are read straight from the disk."""

import mmap
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import MsgspecError, msgpack
from msgspec.structs import replace

from lsp_search.common.folders import write_atomically
from lsp_search.common.words import terms
from lsp_search.guides.model import FORMAT, GuidePage, Section
from lsp_search.passages.chunks import ChunkIndex, build_index
from lsp_search.passages.postings import Array, Postings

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


def write(path: Path, pages: Iterable[GuidePage], about: bytes = b"") -> None:
    """The file appears whole or not at all."""
    pages = list(pages)
    index = build_index((page.markdown.split("\n"), page.sections) for page in pages)
    encoded = [msgpack.encode(replace(page, references=())) for page in pages]  # only their counts are read
    content = b"".join(encoded)
    arrays: dict[str, Array] = {
        "digest": np.array([FORMAT, zlib.crc32(content)], np.uint32),
        "about": np.frombuffer(about, np.uint8),
        "paths": np.frombuffer(msgpack.encode([page.path for page in pages]), np.uint8),
        "pages": np.frombuffer(content, np.uint8),
        "page_bounds": np.cumsum([0, *map(len, encoded)]),
        "is_changelog": np.array([page.is_changelog for page in pages], bool),
        "kind": np.array([KINDS.index(one.kind) for page in pages for one in page.sections], np.uint8),
        "link_count": np.array(list(_link_counts(pages)), np.int32),
    }
    for name, part in index._asdict().items():
        if isinstance(part, Postings):
            arrays |= {f"{name}.{field}": array for field, array in part._asdict().items()}
        else:
            arrays[name] = part
    write_arrays(path, arrays)


def _link_counts(pages: Sequence[GuidePage]) -> Iterator[int]:
    """How many links lead to each section."""
    links = Counter((link.path, link.anchor) for page in pages for link in page.references)
    for page in pages:
        starts = [section.line for section in page.sections]
        counts: Counter[int] = Counter()
        for anchor, line in ({"": 0} | page.anchors | {s.anchor: s.line for s in page.sections}).items():
            counts[max(0, bisect_right(starts, line) - 1)] += links[page.path, anchor]
        yield from (counts[number] for number in range(len(starts)))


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
