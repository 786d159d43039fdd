"""The file formats that manifests and lockfiles are written in."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
import rtoml

from lsp_search.common.lazy import lazy

if TYPE_CHECKING:
    import configparser
    from xml.etree import ElementTree

    import pyjson5
else:
    configparser, ElementTree, pyjson5 = map(lazy, ("configparser", "xml.etree.ElementTree", "pyjson5"))

T = TypeVar("T")
_PIECE = 200_000  # characters that a native parser takes at once; it holds the GIL meanwhile
_MAX_DEPTH = 200
_LINE = re.compile(r"^([ \t]*+)([^#\n].*)", re.MULTILINE)  # not a blank one or a comment
_INDENT = re.compile(r"\n([ \t]++)[^\s#]")


def toml(text: str, shape: type[T]) -> T:
    return msgspec.convert(rtoml.loads(text), shape, strict=False)


def toml_in_pieces(text: str, shape: type[T]) -> Iterator[T]:
    """A lockfile of `[[package]]` tables, cut between them."""
    start = 0
    while start < len(text):
        end = text.find("\n[[package]]\n", start + _PIECE)
        end = len(text) if end < 0 else end
        yield toml(text[start:end], shape)
        start = end


def ini(text: str) -> "configparser.ConfigParser":
    config = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        config.read_string(text)
    except configparser.Error as error:
        raise ValueError(error.message) from error
    return config


def json(text: str, shape: type[T]) -> T:
    return msgspec.json.decode(text, type=shape)


def json_with_comments(text: str, shape: type[T]) -> T:
    """Comments and trailing commas are allowed."""
    try:
        return msgspec.convert(pyjson5.decode(text, maxdepth=_MAX_DEPTH), shape)
    except pyjson5.Json5EOF as error:
        if "No JSON data" in str(error.message):  # only comments
            return msgspec.convert({}, shape)
        raise ValueError(error.message) from error
    except pyjson5.Json5Exception as error:
        raise ValueError(error.message) from error


def xml(text: str) -> "ElementTree.Element":
    """Without namespaces. Entities can be declared only in a DTD, which no manifest needs."""
    if "<!ENTITY" in text:
        raise ValueError("it declares XML entities")
    root = ElementTree.fromstring(text.lstrip())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def outline(text: str, deepest: int = 100) -> Iterator[tuple[int, str, str]]:
    """The indent, key and value of each line of a lockfile that is laid out as YAML's block style.

    Such files are written by programs, one entry a line. A YAML library needs many seconds for a large one.
    One level of indent counts as 2, however a formatter has laid it out.
    """
    first_indent = _INDENT.search(text)
    unit = len(first_indent[1]) if first_indent else 2
    for margin, content in map(re.Match.groups, _LINE.finditer(text)):
        indent = len(margin) * 2 // unit
        if indent > deepest:
            continue
        if not indent and content.startswith(("<<<<<<<", ">>>>>>>")):
            raise ValueError("it has a merge conflict")
        content = content.rstrip()
        key, _, value = (content[:-1], "", "") if content[-1:] == ":" else content.partition(": ")
        yield indent, key.strip("'\""), value.strip("'\"")


def text_of(value: Any) -> str | None:
    """For a field that is meant to be text, in data that others wrote."""
    return value if isinstance(value, str) and value else None


def setting_in(tables: Any, *keys: str) -> str | None:
    """The text under these nested keys, if it is there."""
    for key in keys:
        tables = tables.get(key) if isinstance(tables, dict) else None
    return text_of(tables)
