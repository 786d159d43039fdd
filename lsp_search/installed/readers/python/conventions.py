"""What particular libraries do to document and declare their API, as data for the reader and the check."""

from typing import NamedTuple


class UnnamedDocs(NamedTuple):
    """Docstrings in a compiled module that carry no name. Each goes to the object that its examples call."""

    type_word: str  # in the annotation of such an object, which is shown as a function
    alias: str  # of the package, in the examples
    marker: str  # text that each of the docstrings has


UNNAMED_DOCS = {"numpy._core._multiarray_umath": UnnamedDocs("ufunc", "np", "out : ndarray, None, or tuple")}
UNNAMED_DOCS["numpy.core._multiarray_umath"] = UNNAMED_DOCS["numpy._core._multiarray_umath"]
# Functions that take the parts of a dotted name and then its docs, with what goes before that name.
DOC_SETTERS = {"add_newdoc": "", "add_newdoc_for_scalar_type": "", "_array_method_doc": "numpy.ndarray."}
# `str = Accessor("str", StringMethods)` offers the members of its last argument.
ACCESSORS = {"Accessor", "CachedAccessor"}

PROPERTY_DECORATORS = {"cache_readonly", "setter", "getter", "deleter"}  # and any that ends in "property"
DEPRECATING_DECORATORS = {"deprecated", "deprecate", "deprecated_20"}
# Decorators that add no public member to a class, and no keyword to a function.
PLAIN_DECORATORS = {
    "dataclass", "final", "total_ordering", "set_module", "runtime_checkable", "disjoint_base", "unique",
    "overload", "override", "staticmethod", "classmethod", "abstractmethod", "contextmanager",
    "asynccontextmanager", "cache", "lru_cache", "no_type_check", "Substitution", "array_function_dispatch",
    "setupmethod", "_generative", "deconstructible", "validate_call", "xp_capabilities", "interpd",
}  # fmt: skip

# The modules that examples use without importing them. Not `time` or `requests`, which are often variables.
USUAL_NAMES = {
    "pd": "pandas", "np": "numpy", "plt": "matplotlib.pyplot", "mpl": "matplotlib", "sns": "seaborn",
    "tf": "tensorflow", "nx": "networkx",
} | {name: name for name in (
    "asyncio", "collections", "django", "functools", "itertools", "matplotlib", "numpy", "os", "pandas",
    "scipy", "sklearn", "sqlalchemy", "torch", "urllib",
)}  # fmt: skip
