"""What is known about the place where the user is."""

from typing import Literal

from msgspec import Struct

from lsp_search.common.messages import Message

Ecosystem = Literal["python", "npm", "cargo", "go", "maven", "nuget", "rubygems", "composer", "other"]
# `registry` is the ecosystem's default one, `elsewhere` git, a URL or another registry, `workspace` a path.
Origin = Literal["registry", "elsewhere", "workspace", "unknown"]


class Package(Struct, frozen=True, kw_only=True, gc=False):
    """A dependency, or a language's standard library."""

    ecosystem: Ecosystem
    name: str  # as its registry spells it; a standard library has the name of its language
    version: str | None = None  # exact: what is installed, else what is locked or pinned
    public: bool = False  # may its name leave the machine?
    origin: Origin = "unknown"  # from `elsewhere` or the `workspace`, name and version do not fix the content
    direct: bool = False  # the project itself asks for it
    development: bool = False  # but only for its tests, its tools or an optional extra
    standard: bool = False
    modules: tuple[str, ...] = ()  # the top-level names that it is imported by
    # Its files, if they are on disk. For Python: its .dist-info folder, or the standard library's folder.
    location: str | None = None
    docs_url: str | None = None
    repository_url: str | None = None


class StackItem(Struct, frozen=True, kw_only=True):
    name: str  # `python`, `asyncio`, `django`, `react-router`
    kind: Literal["language", "library"]
    evidence: Message
    version: str | None = None
    # 1 for the name under the cursor and the language, 0.8 for the current buffer's imports,
    # at most 0.5 for other buffers and 0.2 for what only the manifest names (0.1 for development).
    weight: float = 0.8
    package: Package | None = None  # None for a module of unknown origin, which is private


class Subject(Struct, frozen=True, kw_only=True):
    """The import, or the name from a dependency, that the cursor is on."""

    name: str  # resolved through its import: `pd.merge` is `pandas.merge`
    item: StackItem
    is_import: bool = False


class Split(Struct, frozen=True):
    """A library that the app and a workspace package which it uses have at different major versions."""

    library: str  # `react` for `@types/react` too
    note: Message


class Stack(Struct, frozen=True, kw_only=True):
    language: str | None = None  # the LSP language id, without dialect: `typescriptreact` is `typescript`
    items: tuple[StackItem, ...] = ()  # heaviest first
    subject: Subject | None = None
    # The member that the cursor is on, resolved or not (`bulk_create`), unless it is among the private names.
    cursor_name: str | None = None
    imports: tuple[str, ...] = ()  # full module names that the current buffer imports
    packages: tuple[Package, ...] = ()  # all that the file's project has, transitive ones too
    private_names: frozenset[str] = frozenset()  # defined in the workspace, or a private package's
    splits: tuple[Split, ...] = ()  # often the cause of an error in that library, and otherwise harmless
    root: str | None = None  # the folder of the nearest manifest
    problems: tuple[Message, ...] = ()  # broken files that were skipped, lockfile and environment at odds
