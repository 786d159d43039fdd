"""The languages, as data: a row here and, for one that is parsed, a query in `queries/`."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from lsp_search.known.ecosystems import Ecosystem
from lsp_search.known.technologies import ECOSYSTEMS


class Language(Struct, frozen=True, kw_only=True):
    name: str  # the LSP language id, without dialect
    files: str = ""  # lower-case extensions and whole file names
    grammar: str | None = None  # `module:function` of its tree-sitter wheel
    queries: tuple[str, ...] = ()
    ecosystem: Ecosystem = "other"
    family: str | None = None  # shared by languages whose buffers bear on each other, besides an ecosystem
    module_separator: str = "."
    member_separator: str = "."
    standard_depth: int = 1  # how many parts of a standard module's name make its item: `std::sync`
    own_modules: str = ""  # a pattern for the imports that name a file of the workspace
    framework: str | None = None  # a module that every such file uses, and whose scripts are in <script> tags
    prologue: str = ""  # what a piece from the middle of a file needs before it, to be parsed alone
    is_code: bool = True

    def is_related(self, other: "Language") -> bool:
        if self.ecosystem != "other":
            return self.ecosystem == other.ecosystem
        return (self.family or self.name) == (other.family or other.name)


def _parsed(name: str, files: str, wheel: str = "", function: str = "language") -> Language:
    return Language(
        name=name,
        files=files,
        ecosystem=ECOSYSTEMS.get(name, "other"),
        grammar=f"tree_sitter_{wheel or name}:{function}",
        queries=(name,),
    )


def _web(language: Language, *queries: str) -> Language:
    # `@/x`, `~/x`, `#x` and `$lib/x` are the aliases that bundlers give to a project's own folders.
    own = r"[.~#/]|@/|\$lib\b|src/"
    queries = (*queries, *language.queries)
    return replace(language, ecosystem="npm", module_separator="/", own_modules=own, queries=queries)


_JAVASCRIPT = _web(_parsed("javascript", ".js .mjs .cjs"), "ecmascript")
_TYPESCRIPT = _web(_parsed("typescript", ".ts .mts .cts", function="language_typescript"), "ecmascript")
_C = replace(_parsed("c", ".c .h"), family="c", module_separator="/", member_separator="::", standard_depth=2)

_ROWS = {
    "python": replace(_parsed("python", ".py .pyi .pyw .ipynb"), own_modules=r"\."),
    "javascript": _JAVASCRIPT,
    "javascriptreact": replace(_JAVASCRIPT, files=".jsx"),
    "typescript": _TYPESCRIPT,
    "typescriptreact": replace(_TYPESCRIPT, files=".tsx", grammar="tree_sitter_typescript:language_tsx"),
    "vue": replace(_JAVASCRIPT, files=".vue", framework="vue"),
    "svelte": replace(_JAVASCRIPT, files=".svelte", framework="svelte"),
    "html": _web(_parsed("html", ".html .htm .xhtml")),
    "css": _web(_parsed("css", ".css")),
    "rust": replace(
        _parsed("rust", ".rs"),
        module_separator="::",
        member_separator="::",
        standard_depth=2,
        own_modules=r"(crate|self|super)\b",
    ),
    "go": replace(_parsed("go", ".go"), module_separator="/", standard_depth=3),
    "java": replace(_parsed("java", ".java"), standard_depth=2),
    "kotlin": replace(_parsed("kotlin", ".kt .kts"), standard_depth=2),
    "csharp": replace(_parsed("csharp", ".cs .csx", "c_sharp"), standard_depth=3),
    "ruby": replace(
        _parsed("ruby", ".rb .rake .gemspec .ru gemfile rakefile"),
        module_separator="/",
        standard_depth=2,
        own_modules=r"\.",
    ),
    "php": replace(
        _parsed("php", ".php .phtml", function="language_php"),
        prologue="<?php ",
        module_separator="\\",
        member_separator="::",
    ),
    "c": _C,
    "cpp": replace(
        _C,
        name="cpp",
        files=".cpp .cc .cxx .c++ .hpp .hh .hxx .ipp .ino",
        grammar="tree_sitter_cpp:language",
        queries=("c", "cpp"),
    ),
    "swift": _parsed("swift", ".swift"),
    "lua": _parsed("lua", ".lua"),
    "shellscript": _parsed("shellscript", ".sh .bash .zsh .ksh .bashrc .zshrc .profile", "bash"),
}

_UNPARSED_CODE = {
    "astro": ".astro", "bat": ".bat .cmd", "clojure": ".clj .cljs .cljc", "cmake": ".cmake cmakelists.txt",
    "coffeescript": ".coffee", "cuda-cpp": ".cu", "dart": ".dart", "elixir": ".ex .exs", "elm": ".elm",
    "erlang": ".erl .hrl", "fortran": ".f90 .f95", "fsharp": ".fs .fsx", "graphql": ".graphql .gql",
    "groovy": ".groovy .gradle", "haskell": ".hs", "julia": ".jl", "latex": ".tex", "less": ".less",
    "nim": ".nim", "nix": ".nix", "objective-c": ".m", "objective-cpp": ".mm", "ocaml": ".ml .mli",
    "perl": ".pl .pm", "powershell": ".ps1 .psm1", "proto": ".proto", "r": ".r", "razor": ".cshtml .razor",
    "scala": ".scala .sbt", "scss": ".scss .sass", "solidity": ".sol", "sql": ".sql", "terraform": ".tf",
    "vb": ".vb", "vim": ".vim", "zig": ".zig",
}  # fmt: skip
# Such a file belongs to the project around it, whatever that is written in.
_PROSE_AND_DATA = {
    "": "", "plaintext": ".txt", "markdown": ".md .markdown .mdx", "restructuredtext": ".rst",
    "json": ".json", "jsonc": ".jsonc", "yaml": ".yaml .yml", "toml": ".toml", "xml": ".xml .csproj",
    "ini": ".ini .cfg", "log": ".log", "dockerfile": "dockerfile containerfile .dockerfile",
    "makefile": "makefile .mk", "gomod": "go.mod", "pip-requirements": "requirements.txt",
}  # fmt: skip
_ROWS |= {
    name: Language(name=name, files=files, ecosystem=ECOSYSTEMS.get(name, "other"))
    for name, files in _UNPARSED_CODE.items()
    if name not in _ROWS
}
_ROWS |= {name: Language(name=name, files=files, is_code=False) for name, files in _PROSE_AND_DATA.items()}

# What Neovim, Helix and Emacs call them.
_OTHER_IDS = {
    "sh": "shellscript", "bash": "shellscript", "zsh": "shellscript", "cs": "csharp", "c-sharp": "csharp",
    "c_sharp": "csharp", "c#": "csharp", "c++": "cpp", "jsx": "javascriptreact", "tsx": "typescriptreact",
    "javascript.jsx": "javascriptreact", "typescript.tsx": "typescriptreact", "objc": "objective-c",
    "text": "plaintext", "rst": "restructuredtext", "make": "makefile", "ps1": "powershell", "tex": "latex",
    "golang": "go", "requirements": "pip-requirements",
}  # fmt: skip
_BY_FILE = {pattern: language_id for language_id, row in _ROWS.items() for pattern in row.files.split()}


def language_of(path: Path) -> str:
    """The LSP language id of a file, or "" if it is unknown."""
    return _BY_FILE.get(path.name.lower()) or _BY_FILE.get(path.suffix.lower(), "")


def language_for(language_id: str, path: Path | None = None) -> Language:
    """The editor's word counts first, unless the file's name says more."""
    language_id = _OTHER_IDS.get(language_id.lower(), language_id.lower())
    by_name = language_of(path) if path else ""
    is_vague = language_id in ("", "plaintext") or language_id not in _ROWS
    if by_name and (is_vague or by_name == f"{language_id}react"):
        language_id = by_name
    return _ROWS.get(language_id) or Language(name=language_id)
