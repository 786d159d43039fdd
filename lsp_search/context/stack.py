"""What is known about the place where the user is."""

from enum import Enum
from typing import Literal

from msgspec import Struct

from lsp_search.common.messages import Message
from lsp_search.known.ecosystems import Ecosystem

# `registry` is the ecosystem's default one, `elsewhere` git, a URL or another registry, `workspace` a path.
Origin = Literal["registry", "elsewhere", "workspace", "unknown"]


class Weight(float, Enum):
    """How closely a stack item bears on the place where the user is."""

    FOCUS = 1.0  # the language, and the library of the name under the cursor
    IMPORTED = 0.8  # by the current buffer
    RECENT = 0.5  # imported by another recent buffer
    DECLARED = 0.2  # only the manifest names it
    DEVELOPMENT = 0.1  # only the manifest names it, for tests, tools or an optional extra


class Package(Struct, frozen=True, kw_only=True, gc=False):
    """A dependency, or a language's standard library."""

    ecosystem: Ecosystem
    name: str  # as its registry spells it; a standard library has the name of its language
    version: str | None = None  # exact: what is installed, else what is locked or pinned
    public: bool = False  # may its name leave the machine?
    origin: Origin = "unknown"  # from `elsewhere` or the `workspace`, name and version do not fix the content
    direct: bool = False  # the project itself asks for it
    development: bool = False  # but only for its tests, its tools or an optional extra
    # A standard library that has a `location` but no `version` is a stand-in for one that was not found.
    standard: bool = False
    editable: bool = False  # its files are a working copy, which changes without a new install
    modules: tuple[str, ...] = ()  # the top-level names that it is imported by
    # Its files, if they are on disk. For Python: its .dist-info folder, or the standard library's folder.
    location: str | None = None
    manual_location: str | None = None  # where a toolchain keeps its books
    docs_url: str | None = None
    repository_url: str | None = None
    describes: str | None = None  # `react` for `@types/react`
    described_version: str | None = None

    @property
    def api_version(self) -> str | None:
        """The version to show with its docs: for type declarations, that of the package they describe."""
        return self.described_version if self.describes else self.version


class StackItem(Struct, frozen=True):
    name: str  # `python`, `asyncio`, `django`, `react-router`
    kind: Literal["language", "library"]
    evidence: Message
    version: str | None = None
    weight: Weight = Weight.IMPORTED
    package: Package | None = None  # None for a module of unknown origin, which is private


class Subject(Struct, frozen=True, kw_only=True):
    """The import, or the name from a dependency, that the cursor is on."""

    name: str  # resolved through its import: `pd.merge` is `pandas.merge`
    item: StackItem
    # `name` without the module's path: `Default` for `github.com/gin-gonic/gin.Default`, `Timed` for
    # `io.micrometer.core.annotation.Timed`. Empty for the module itself.
    member: str = ""
    is_import: bool = False


class Split(Struct, frozen=True):
    """A library that the app and a workspace package which it uses have at different major versions."""

    library: str  # `react` for `@types/react` too
    note: Message


class Stack(Struct, frozen=True, kw_only=True):
    language: str | None = None  # the LSP language id, without dialect: `typescriptreact` is `typescript`
    items: tuple[StackItem, ...] = ()  # heaviest first, and then the most recently used
    subject: Subject | None = None
    # The member that the cursor is on, resolved or not (`bulk_create`), unless it is among the private names.
    # With no question, also a bare name that no import explains (`printf`, `GetMapping`).
    cursor_name: str | None = None
    # What that member is reached through: `JSON`, `rows`, or "" for an expression. It may be the user's name.
    cursor_receiver: str | None = None
    cursor_problem: Message | None = None  # why a position gave neither a subject nor a cursor name
    imports: tuple[str, ...] = ()  # full module names that the current buffer imports
    # What it imports from dependencies, as the local and the full name: ("pd", "pandas"). For local use only.
    imported_names: tuple[tuple[str, str], ...] = ()
    packages: tuple[Package, ...] = ()  # all that the file's project has, transitive ones too
    private_names: frozenset[str] = frozenset()  # defined in the workspace, or a private package's
    private_names_error: Message | None = None  # why `private_names` may lack some
    splits: tuple[Split, ...] = ()  # often the cause of an error in that library, and otherwise harmless
    root: str | None = None  # the folder of the nearest manifest
    problems: tuple[Message, ...] = ()  # broken files that were skipped, lockfile and environment at odds
