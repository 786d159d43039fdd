"""What a file binds, before any name is resolved."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["module", "class", "function", "property", "value", "import"]


@dataclass(slots=True)
class Namespace:
    """The names of a module or class. A name has several bindings in branches, overloads and stubs."""

    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    unlisted: set[str] = field(default_factory=set)  # bound in a way that tells nothing but the name
    is_open: bool = False
    is_dynamic: bool = False  # open, unless a stub says what the code makes

    def bind(self, definition: Binding) -> None:
        self.bindings.setdefault(definition.name, []).append(definition)


@dataclass(slots=True, eq=False)
class Binding:
    name: str
    kind: Kind
    module: PythonModule
    owner: Binding | None = None  # the class that it is a member of
    path: str = ""
    line: int = 0
    in_stub: bool = False
    is_async: bool = False
    serves_listed_names: bool = False  # a `__getattr__` that serves no others
    is_overload: bool = False
    is_wrapped: bool = False  # a decorator, or its own code, may accept keywords that its signature lacks
    passes_on: bool = False  # a constructor that hands its `**kwargs` to its base's
    doc: str = ""
    signature: str = ""  # without the name
    overloads: tuple[str, ...] = ()  # all its signatures, in its file and its stub, if it has several
    deprecation: str | None = None  # its message, which may be empty
    scope: Namespace | None = None
    bases: list[str] = field(default_factory=list)
    # These are dotted names as the file spells them, but an import's is absolute.
    same_as: str = ""
    instance_of: str = ""
    partial_of: str = ""
    accessor_for: str = ""  # a class whose members are reached through this attribute
    doc_from: str = ""

    @property
    def defined_as(self) -> str:
        if self.kind == "module":
            return self.module.name
        return f"{self.owner.defined_as if self.owner else self.module.name}.{self.name}"


@dataclass(slots=True)
class Raised:
    text: str
    by: Binding
    path: str
    line: int


@dataclass(slots=True, eq=False)
class PythonModule:
    """A source file and its stub, taken together."""

    name: str
    is_package: bool = False
    has_source: bool = False
    has_stub: bool = False
    is_cut: bool = False  # its file was past a size limit
    scope: Namespace = field(default_factory=Namespace)
    stars: list[str] = field(default_factory=list)  # modules of `from … import *`
    exported: set[str] = field(default_factory=set)  # by `__all__`, or by `import x as x`
    lists_all: bool = False  # `exported` is all that it exports
    texts: dict[str, str] = field(default_factory=dict)  # long strings by variable, which may be shared docs
    # Docs given from outside a definition: the dotted name, then the text or the name of what has it.
    attached_docs: list[tuple[str, str]] = field(default_factory=list)
    borrowed_docs: list[tuple[str, str]] = field(default_factory=list)
    patches: list[tuple[str, str | None]] = field(default_factory=list)  # `Target.name = …`; None: any name
    lazy_names: set[str] = field(default_factory=set)
    raised: list[Raised] = field(default_factory=list)
    itself: Binding = field(init=False)

    def __post_init__(self) -> None:
        self.itself = Binding(self.name.rpartition(".")[2], "module", self, scope=self.scope)
