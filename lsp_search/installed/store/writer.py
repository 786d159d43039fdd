"""Builds the shard of a package from its entries."""

import re
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from itertools import chain

import msgspec

from lsp_search.common.words import (
    IDENTIFIER,
    STOP_WORDS,
    identifier_parts,
    shared_length,
    stem,
    terms,
    whole_term,
)
from lsp_search.context.stack import Package
from lsp_search.installed.checks.deprecation import is_deprecated
from lsp_search.installed.entry import Entry
from lsp_search.installed.lookup import Found
from lsp_search.installed.names import module_of, short_name, top_module
from lsp_search.installed.search.weights import prior
from lsp_search.installed.store import layout
from lsp_search.installed.store.layout import EntryFeatures, ShardHeader
from lsp_search.markup.summary import summary

MAX_DOC_CHARACTERS = 100_000
_SUMMARY_CHARACTERS = 400
# Code in docs: a call, a member, or a name in backticks.
_MENTION = re.compile(r"\b\w++(?=[(`])")
# BM25's saturation and length normalisation: usual length in terms, and how much the length counts.
_SUMMARY_NORM = (10, 0.6)
_BODY_NORM = (60, 0.3)


def build(package: Package, found: Iterable[Entry]) -> bytes:
    """The content of the shard's file."""
    entries = sorted(found, key=lambda e: (e.kind == "error", e.kind == "section"))
    for entry in entries:
        entry.doc = entry.doc[:MAX_DOC_CHARACTERS]
    borrowed = sorted({name for entry in entries for name in entry.borrows})
    documented = [entry for entry in entries if entry.kind != "error"]
    features_by_id = _features(package, documented)
    postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))  # id and code in one number
    for number, entry in enumerate(entries):
        codes = _error_codes(entry) if entry.kind == "error" else _codes(entry, features_by_id[number])
        for term, code in codes.items():
            postings[term].append(number << 8 | code)

    owners = [module_of(entry, package) for entry in documented]
    places = {module: place for place, module in enumerate(dict.fromkeys(owners))}
    header = ShardHeader(
        package=package,
        size=len(entries),
        modules=list(places),
        module_of=[places[module] for module in owners],
        base_modules=sorted(
            {top_module(base) for entry in documented for base in entry.bases} - places.keys()
        ),
        priors=bytes(map(prior, features_by_id)),
    )
    encode = msgspec.msgpack.Encoder().encode
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(layout.SCHEMA)
        db.execute("INSERT INTO header VALUES (?)", (encode(header),))
        db.execute("INSERT INTO borrowed VALUES (?)", (encode(borrowed),))
        db.executemany("INSERT INTO features VALUES (?, ?)", enumerate(map(encode, features_by_id)))
        db.executemany("INSERT INTO entries VALUES (?, ?)", enumerate(map(encode, entries)))
        db.executemany("INSERT INTO names VALUES (?, ?, ?)", sorted(_name_rows(entries)))
        db.executemany(
            "INSERT INTO postings VALUES (?, ?, ?)",
            (
                (term, array("I", [p >> 8 for p in packed]).tobytes(), bytes([p & 0xFF for p in packed]))
                for term, packed in sorted(postings.items())
            ),
        )
        db.commit()
        return db.serialize()


def _name_rows(entries: list[Entry]) -> set[tuple[str, str, int]]:
    return {
        (*name.rpartition(".")[::2], number)
        for number, entry in enumerate(entries)
        for name in (entry.name, *entry.aliases)
    }


def _features(package: Package, entries: list[Entry]) -> list[EntryFeatures]:
    mentions: Counter[str] = Counter()
    for entry in entries:
        mentions.update(set(_MENTION.findall(entry.doc)) - {short_name(entry.name)})
    uses = {entry.name: entry.uses for entry in entries}
    classes = {entry.name for entry in entries if entry.kind in ("class", "type")}
    claims = [
        0.5 + uses[owner] if (owner := entry.name.rpartition(".")[0]) in classes else 0 for entry in entries
    ]
    rivals: defaultdict[str, float] = defaultdict(float)
    for entry, claim in zip(entries, claims, strict=True):
        rivals[short_name(entry.name)] += claim
    return [
        EntryFeatures(
            name=entry.name,
            kind=entry.kind,
            aliases=entry.aliases,
            summary=summary(entry.doc, entry.markup)[:_SUMMARY_CHARACTERS] if entry.doc else "",
            length=len(entry.doc),
            uses=entry.uses,
            mentions=0 if entry.kind == "section" else mentions[short_name(entry.name)],
            share=claim / rivals[short_name(entry.name)] if claim else 1,
            internal=entry.internal,
            deprecated=entry.deprecated and is_deprecated(Found(entry, package)),
        )
        for entry, claim in zip(entries, claims, strict=True)
    ]


def _codes(entry: Entry, features: EntryFeatures) -> dict[str, int]:
    codes = _levels(terms(f"{entry.signature} {entry.doc}"), *_BODY_NORM)
    for term, level in _levels(terms(features.summary), *_SUMMARY_NORM).items():
        codes[term] = codes.get(term, 0) | level << layout.SUMMARY_SHIFT
    if entry.kind == "section":
        named, owner = set(terms(entry.name)), set()
    else:
        shorts = {short_name(name) for name in (entry.name, *entry.aliases)}
        named = {*map(whole_term, shorts), *chain.from_iterable(map(terms, shorts))}
        named.update(_abbreviated(short_name(entry.name), features.summary))
        owner = set(terms(entry.name.rpartition(".")[0]))
    for flag, flagged in ((layout.IN_NAME, named), (layout.IN_OWNER, owner)):
        for term in flagged:
            codes[term] = codes.get(term, 0) | flag
    return codes


def _levels(found: list[str], usual_length: int, length_share: float) -> dict[str, int]:
    found = [term for term in found if not term.isdigit()]  # the numbers in examples say nothing
    damping = 1.2 * (1 - length_share + length_share * len(found) / usual_length)
    counts = Counter(found)
    level = {n: max(1, round(layout.LEVELS * n / (n + damping))) for n in set(counts.values())}
    return {term: level[count] for term, count in counts.items()}


def _abbreviated(name: str, description: str) -> Iterable[str]:
    """The terms of the description that a run-together name spells: "absolute" and "path" in `abspath`."""
    words = [
        word for word in IDENTIFIER.findall(description.lower()) if len(word) > 2 and word not in STOP_WORDS
    ]
    for part in identifier_parts(name):
        for word in words:
            start = part.find(word[:3])
            if start < 0:
                continue
            end = start + shared_length(part[start:], word)
            if end in (start + len(word), len(part)) or (start == 0 and part[end:] in words):
                yield stem(word)


def _error_codes(entry: Entry) -> dict[str, int]:
    found = set(terms(entry.doc))
    return {layout.ERROR_MARK + term: min(len(found), 0xFF) for term in found}
