"""Sums up the notes on a name: "removed in 4.0; you have 5.2; use gettext_lazy"."""

import re
from collections.abc import Sequence
from functools import reduce

from lsp_search.common.messages import Message, message
from lsp_search.guides.fixes.mentions import Note

SURE = 0.62  # the least strength of a note that advice is taken from


def advice_of(notes: Sequence[Note], version: str | None) -> Message | None:
    """Each part only if a note says it. `notes` has the best first."""
    have = numbers_of(version)
    dated = [
        note for note in _surest(notes) if note.release and (not have or numbers_of(note.release) <= have)
    ]
    removals = [note for note in dated if note.change == "removed"]
    # A name that came back was removed more than once, and a later note may repeat an older deprecation.
    last = max(removals, key=lambda note: (note.is_dated, numbers_of(note.release)), default=None)
    parts = []
    if note := last or min(dated, key=lambda note: numbers_of(note.release), default=None):
        parts = [
            _what_happened(note),
            *([message("you have {version}", version=_short(version))] if have else []),
        ]
    if replacement := replacement_of(notes):
        parts.append(message("use {replacement}", replacement=replacement))
    return reduce(lambda a, b: message("{first}; {second}", first=a, second=b), parts) if parts else None


def is_gone(notes: Sequence[Note], version: str | None) -> bool:
    """The best note says that the name was removed or moved, and not in a later release."""
    return any(
        note.change in ("removed", "renamed") and numbers_of(note.release) <= numbers_of(version)
        for note in _surest(notes)[:1]
    )


def replacement_of(notes: Sequence[Note]) -> str | None:
    return next(filter(None, (note.replacement for note in _surest(notes))), None)


def numbers_of(version: str | None) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", version or "")[:3]))


def _surest(notes: Sequence[Note]) -> list[Note]:
    return [note for note in notes if note.place.strength >= max(SURE, notes[0].place.strength - 0.2)]


def _what_happened(note: Note) -> Message:
    if note.change == "removed":
        return message("removed in {version}", version=_short(note.release))
    if note.change == "deprecated":
        return message("deprecated in {version}", version=_short(note.release))
    return message("renamed in {version}", version=_short(note.release))


def _short(version: str | None) -> str:
    return ".".join(map(str, numbers_of(version)[:2]))
