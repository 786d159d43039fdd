"""Stretches of a text that must not be sent."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

Kind = Literal["secret", "connection", "email", "address", "path", "private word", "name", "value", "own"]
HOLE = "\x00"  # stands where something was taken out


class PrivateSpan(NamedTuple):
    start: int
    end: int
    kind: Kind


def merged(spans: Iterable[PrivateSpan]) -> list[PrivateSpan]:
    """In order, with those that overlap joined under the kind of the first."""
    result: list[PrivateSpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if result and span.start < result[-1].end:
            result[-1] = result[-1]._replace(end=max(span.end, result[-1].end))
        else:
            result.append(span)
    return result


def replace(text: str, spans: Iterable[PrivateSpan], replacement: Callable[[PrivateSpan], str]) -> str:
    pieces, position = [], 0
    for span in merged(spans):
        pieces += [text[position : span.start], replacement(span)]
        position = span.end
    return "".join(pieces) + text[position:]
