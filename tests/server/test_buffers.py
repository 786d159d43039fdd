import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from lsp_search.server.buffers import Buffer, key_of

TEXT = st.text("ab 中😋\n\r\x0c\u2028", max_size=12)
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def change(start, end, text):
    span = types.Range(start=types.Position(*start), end=types.Position(*end))
    return types.TextDocumentContentChangePartial(range=span, text=text)


def editor_position(before, encoding):
    lines = re.split("\r\n|\r|\n", before)
    codec, size = UNITS[encoding]
    return len(lines) - 1, len(lines[-1].encode(codec)) // size


@given(TEXT, st.sampled_from(list(UNITS)), st.data())
def test_the_copy_follows_any_edits(text, encoding, data):
    buffer = Buffer(text, encoding)
    for _ in range(4):
        offsets = st.sampled_from([i for i in range(len(text) + 1) if text[i - 1 : i + 1] != "\r\n"])
        start, end = sorted((data.draw(offsets), data.draw(offsets)))
        typed = data.draw(TEXT)
        buffer.apply(
            change(editor_position(text[:start], encoding), editor_position(text[:end], encoding), typed)
        )
        text = text[:start] + typed + text[end:]
        assert buffer.lines == Buffer(text, encoding).lines


def test_a_position_past_an_end_is_that_end():
    buffer = Buffer("ab\r\ncd", "utf-16")
    assert (buffer.place(0, 99), buffer.place(9, 0)) == ((0, 2), (1, 2))


@pytest.mark.parametrize(
    ("edit", "line"),
    [
        (((0, 0), (0, 0), "new\n"), 2),
        (((1, 0), (1, 0), "new\n"), 2),
        (((0, 0), (1, 0), ""), 0),
        (((2, 0), (2, 0), "x"), 1),
        (((1, 0), (1, 0), "x"), None),
        (((1, 0), (2, 0), ""), None),
    ],
)
def test_a_panel_follows_its_word_until_its_line_is_edited(edit, line):
    buffer = Buffer("one\ntwo words\nthree\n", "utf-16")
    buffer.pin((1, 5), ["panel"])
    buffer.apply(change(*edit))
    shown = [(row, column) for row in range(4) for column in range(12) if buffer.panel_at((row, column))]
    assert shown == ([] if line is None else [(line, column) for column in range(4, 9)])


def test_spellings_of_a_drive_are_one_document():
    spellings = [
        "file:///c%3A/My%20App/%E4%B8%AD.py",
        "file:///C:/My App/中.py",
        "file:///C%3a/My%20App/中.py",
    ]
    assert len(set(map(key_of, spellings))) == 1
