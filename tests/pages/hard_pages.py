"""Pages that are large or awkward, for the tests of the limits and for the benchmark that times them."""

HTML, MARKDOWN = "text/html", "text/markdown"
_SIZE = 2_000_000
_SENTENCE = "The client keeps each connection open, and sends the next request over it. "


def _filled(piece):
    return lambda: piece * (_SIZE // len(piece))


def _attributes(count):
    return " ".join(f"a{n}=1" for n in range(count))


HARD_PAGES = {
    "2 MB of HTML": (
        HTML,
        _filled(f"<h2>Pool</h2><p>{_SENTENCE}<a href='/a'>More</a> <b>on</b> <code>it</code></p>"),
    ),
    "2 MB of short paragraphs": (HTML, _filled("<p>Some few words.</p>")),
    "2 MB of bare tags": (HTML, _filled("<p>x")),
    "2 MB of Markdown": (
        MARKDOWN,
        _filled(f"## Pool\n\n{_SENTENCE}[More](/a) on `it`.\n\n```py\nx = 1\n```\n\n"),
    ),
    "2 MB of plain text": ("text/plain", _filled(f"{_SENTENCE}\n")),
    "nested 4,000 deep": (HTML, lambda: "<div>" * 4000 + _SENTENCE + "</div>" * 4000),
    "nested 10,000 deep": (HTML, lambda: "<div>" * 10_000 + _SENTENCE + "</div>" * 10_000),
    "2 MB of nesting": (HTML, _filled("<div class=box>")),
    "thousands of unclosed styles": (HTML, lambda: "".join(f"<font size={n}><p>x" for n in range(3000))),
    "a tag with 150,000 attributes": (HTML, lambda: f"<p {_attributes(150_000)}>{_SENTENCE}"),
    "2 MB of tags with 1,000 attributes": (HTML, _filled(f"<p {_attributes(1000)}>{_SENTENCE}")),
    "a table of 50,000 cells": (
        HTML,
        lambda: "<table>" + f"<tr>{'<td>cell</td>' * 50}</tr>" * 1000 + "</table>",
    ),
}
