"""Builds the shard of a package from its entries."""

import math
import re
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import chain
from pathlib import Path

import msgspec

from lsp_search.common.words import STOP_WORDS, identifier_parts, shared_length, stem, terms, whole_term
from lsp_search.context.stack import Package
from lsp_search.installed.checks.deprecation import is_deprecated
from lsp_search.installed.entry import Entry
from lsp_search.installed.lookup import Found
from lsp_search.installed.names import module_of, short_name, source_path, top_module
from lsp_search.installed.store import layout
from lsp_search.installed.store.layout import EntryFeatures, ShardHeader, SourceFiles
from lsp_search.markup.summary import summary

MAX_DOC_CHARACTERS = 100_000
_SUMMARY_CHARACTERS = 400
_LONG_WORD = re.compile(r"\w{3,}")
_ADDRESS = re.compile(r"https?://.*")
# BM25's saturation and length normalisation: usual length in terms, and how much the length counts.
_SUMMARY_NORM = (10, 0.6)
_BODY_NORM = (60, 0.3)

_encode = msgspec.msgpack.Encoder().encode
_decode_features = msgspec.msgpack.Decoder(EntryFeatures).decode


def write_shard(
    path: Path,
    package: Package,
    entries: Iterable[Entry],
    *,
    stamps: dict[str, tuple[int, int, int]] | None = None,
    replaces: Sequence[int] = (),
) -> None:
    """Entries go to the file as they come, so that a huge package is never in memory whole."""
    try:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(f"PRAGMA journal_mode = OFF; {layout.SCHEMA}")
            writer = _ShardWriter(db, package, SourceFiles(stamps or {}, {}))
            errors = []
            for entry in entries:
                if entry.kind == "error":
                    errors.append(entry)
                else:
                    writer.add(entry)
            for entry in errors:
                writer.add(entry)
            writer.finish(list(replaces))
            db.commit()
    except sqlite3.OperationalError as error:  # the disk is full or read-only
        raise OSError(str(error)) from error


class _ShardWriter:
    def __init__(self, db: sqlite3.Connection, package: Package, files: SourceFiles) -> None:
        self._db, self._package, self._files = db, package, files
        self._size = 0
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))  # id and code in one
        self._features: list[bytes] = []  # encoded, which takes a third of the memory
        self._modules: dict[str, int] = {}
        self._module_of: list[int] = []
        self._class_uses: dict[str, int] = {}
        self._borrowed: set[str] = set()
        self._base_modules: set[str] = set()
        self._cut_modules: list[str] = []
        self._has_api = False

    def add(self, entry: Entry) -> None:
        number, self._size = self._size, self._size + 1
        entry.doc = entry.doc[:MAX_DOC_CHARACTERS]
        self._borrowed.update(entry.borrows)
        entry.borrows = ()
        self._db.execute("INSERT INTO entries VALUES (?, ?)", (number, _encode(entry)))
        for name in {entry.name, *entry.aliases}:
            self._db.execute("INSERT INTO names VALUES (?, ?, ?)", (*name.rpartition(".")[::2], number))
        if self._files.stamps:
            self._files.entry_ids.setdefault(source_path(self._package, entry), []).append(number)
        codes = _error_codes(entry) if entry.kind == "error" else _codes(entry, self._describe(entry))
        postings, shifted = self._postings, number << 8
        for term, code in codes.items():
            postings[term].append(shifted | code)

    def finish(self, replaces: list[int]) -> None:
        priors = bytearray()
        for number, features in enumerate(self._completed_features()):
            priors.append(_prior(features))
            self._db.execute("INSERT INTO features VALUES (?, ?)", (number, _encode(features)))
        header = ShardHeader(
            package=self._package,
            size=self._size,
            modules=list(self._modules),
            module_of=self._module_of,
            base_modules=sorted(self._base_modules - self._modules.keys()),
            priors=bytes(priors),
            has_api=self._has_api,
            cut_modules=self._cut_modules,
            replaces=replaces,
        )
        self._db.execute("INSERT INTO header VALUES (?)", (_encode(header),))
        self._db.execute("INSERT INTO borrowed VALUES (?)", (_encode(sorted(self._borrowed)),))
        self._db.execute("INSERT INTO source_files VALUES (?)", (_encode(self._files),))
        self._db.executemany(
            "INSERT INTO postings VALUES (?, ?, ?)",
            (
                (term, array("I", [p >> 8 for p in packed]).tobytes(), bytes([p & 0xFF for p in packed]))
                for term, packed in sorted(self._postings.items())
            ),
        )

    def _describe(self, entry: Entry) -> EntryFeatures:
        """Its features, but for those that depend on the entries still to come."""
        self._module_of.append(self._modules.setdefault(module_of(entry, self._package), len(self._modules)))
        self._base_modules.update(map(top_module, entry.bases))
        self._has_api |= entry.kind not in ("module", "section")
        if entry.is_cut and entry.kind == "module":
            self._cut_modules.append(entry.name)
        if entry.kind in ("class", "type"):
            self._class_uses[entry.name] = entry.uses
        features = EntryFeatures(
            name=entry.name,
            kind=entry.kind,
            aliases=entry.aliases,
            summary=summary(entry.doc, entry.markup)[:_SUMMARY_CHARACTERS] if entry.doc else "",
            length=len(entry.doc),
            uses=entry.uses,
            share=1,
            internal=entry.internal,
            deprecated=entry.deprecated and is_deprecated(Found(entry, self._package)),
        )
        self._features.append(_encode(features))
        return features

    def _completed_features(self) -> Iterator[EntryFeatures]:
        def claim(features: EntryFeatures) -> float:
            owner = features.name.rpartition(".")[0]
            return 0.5 + self._class_uses[owner] if owner in self._class_uses else 0

        rivals: defaultdict[str, float] = defaultdict(float)
        for features in map(_decode_features, self._features):
            rivals[short_name(features.name)] += claim(features)
        for features in map(_decode_features, self._features):
            features.share = claim(features) / rivals[short_name(features.name)] if claim(features) else 1
            yield features


def _prior(features: EntryFeatures) -> int:
    """The points that an entry has in the first stage of a search, whatever the question."""
    points = 40 + 2 * math.log1p(features.uses)
    points += math.log1p(features.length / 50) + 1.5 * math.log(features.share) - 10 * features.internal
    return max(0, round(points - 5 * (features.kind in ("attribute", "section", "module"))))


def _codes(entry: Entry, features: EntryFeatures) -> dict[str, int]:
    codes = _levels(f"{entry.signature} {entry.doc}", *_BODY_NORM)
    for term, level in _levels(features.summary, *_SUMMARY_NORM).items():
        codes[term] = codes.get(term, 0) | level << layout.SUMMARY_SHIFT
    if entry.kind == "section":
        named, owner = set(terms(entry.name)), tuple[str, ...]()
    else:
        shorts = {short_name(name) for name in (entry.name, *entry.aliases)}
        named = {*map(whole_term, shorts), *map(layout.name_term, shorts)}
        named.update(*map(_token_terms, shorts))
        named.update(_abbreviated(short_name(entry.name), features.summary))
        owner = _token_terms(entry.name.rpartition(".")[0])
    for flag, flagged in ((layout.IN_NAME, named), (layout.IN_OWNER, owner)):
        for term in flagged:
            codes[term] = codes.get(term, 0) | flag
    return codes


@lru_cache(maxsize=1 << 16)
def _token_terms(token: str) -> tuple[str, ...]:
    """Of what stands between two spaces. Addresses, and the numbers in examples, say nothing."""
    return tuple(term for term in terms(_ADDRESS.sub("", token)) if not term.isdigit())


def _levels(text: str, usual_length: int, length_share: float) -> dict[str, int]:
    found = list(chain.from_iterable(map(_token_terms, text.split())))
    if not found:
        return {}
    damping = 1.2 * (1 - length_share + length_share * len(found) / usual_length)
    counts = Counter(found)
    level = {n: max(1, round(layout.LEVELS * n / (n + damping))) for n in set(counts.values())}
    return dict(zip(counts, map(level.__getitem__, counts.values()), strict=True))


def _abbreviated(name: str, description: str) -> Iterable[str]:
    """The terms of the description that a run-together name spells: "absolute" and "path" in `abspath`."""
    words, letters = _LONG_WORD.findall(description.lower()), name.lower()
    likely = [word for word in words if word[:3] in letters and word not in STOP_WORDS]
    for part in identifier_parts(name) if likely else ():
        for word in likely:
            start = part.find(word[:3])
            if start < 0:
                continue
            end = start + shared_length(part[start:], word)
            if end in (start + len(word), len(part)) or (start == 0 and part[end:] in words):
                yield stem(word)


def _error_codes(entry: Entry) -> dict[str, int]:
    found = set(terms(entry.doc))
    return {layout.ERROR_MARK + term: min(len(found), 0xFF) for term in found}
