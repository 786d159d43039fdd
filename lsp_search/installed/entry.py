"""What an ecosystem's reader finds in a package."""

from typing import Literal

from msgspec import Struct

from lsp_search.markup.kinds import Markup

Kind = Literal["module", "class", "function", "method", "attribute", "type", "macro", "section", "error"]


class Entry(Struct, kw_only=True):
    # The public dotted name, package first, in every ecosystem. A section's is its heading path, and an
    # error's is that of the function that raises it.
    name: str
    kind: Kind
    doc: str = ""  # as written; it becomes Markdown when it is opened. An error's is the message.
    markup: Markup = "markdown"
    signature: str = ""
    path: str = ""  # relative to the package's location
    line: int = 0  # from 0
    aliases: tuple[str, ...] = ()  # other dotted names of the same thing
    bases: tuple[str, ...] = ()  # dotted names of what a class inherits from
    deprecated: bool = False
    is_open: bool = False  # a module or class that may have members which could not be seen
    is_cut: bool = False  # a size limit left out some of its members or docs
    keywords: tuple[str, ...] | None = None  # all that a call may pass, if that is sure
    other_members: tuple[str, ...] = ()  # short names that a module or class has, but that are no entry
    internal: bool = False  # it can be reached, but the package does not present it to its users
    uses: int = 0  # how many of the package's own files use it, if the reader counts that
    # What the package's sources use of other packages: dotted names, and `.name` for a method of any class.
    borrows: tuple[str, ...] = ()
