"""What a shard holds."""

from typing import Annotated

from msgspec import Meta, Struct

from lsp_search.common.words import whole_term
from lsp_search.context.stack import Package
from lsp_search.installed.entry import Kind

SCHEMA = """
CREATE TABLE header (value BLOB);
CREATE TABLE borrowed (value BLOB);
CREATE TABLE source_files (value BLOB);
CREATE TABLE entries (id INTEGER PRIMARY KEY, value BLOB);
CREATE TABLE features (id INTEGER PRIMARY KEY, value BLOB);
CREATE TABLE names (parent TEXT, name TEXT, id INTEGER, PRIMARY KEY (parent, name, id)) WITHOUT ROWID;
CREATE TABLE postings (term TEXT PRIMARY KEY, ids BLOB, codes BLOB);
"""

# A posting's code is one byte that says where in the entry the term stands. The summary and the body get
# three bits each, for a weight from 0 to LEVELS.
IN_NAME = 0x80
IN_OWNER = 0x40
SUMMARY_SHIFT = 3
LEVELS = 7
# The terms of error messages are kept apart by this prefix. Their code is the number of terms in the message.
ERROR_MARK = "!"

Count = Annotated[int, Meta(ge=0)]  # checked when it is read, since a file may be damaged


def name_term(short_name: str) -> str:
    """Only the entries with this whole name have it: `map`, but not `flatMap`."""
    return f"={whole_term(short_name)}"


class ShardHeader(Struct, kw_only=True):
    package: Package
    size: int  # entries; their ids count from 0, and error messages come last
    modules: list[str]  # the names that it is imported by
    module_of: list[int]  # for each entry but the errors, a place in `modules`
    base_modules: list[str]  # the modules of other packages that its entries inherit from or pass on
    priors: bytes  # for the same entries: how likely each is to be wanted, whatever the question
    has_api: bool  # anything but modules, guides and error messages
    cut_modules: list[str]  # of which a limit left out a part
    replaces: list[int]  # in a patch: the ids of the base shard's entries from the same files


class SourceFiles(Struct):
    """Of an editable package, by absolute path."""

    stamps: dict[str, tuple[int, int, int]]
    entry_ids: dict[str, list[int]]


class EntryFeatures(Struct, array_like=True, gc=False):
    """What ranking needs to know of an entry."""

    name: str
    kind: Kind
    aliases: tuple[str, ...]
    summary: str
    length: Count  # of the docs
    uses: Count
    # Of the uses of all members with its short name, by how much each class is used.
    share: Annotated[float, Meta(gt=0, le=1)]
    internal: bool
    deprecated: bool
