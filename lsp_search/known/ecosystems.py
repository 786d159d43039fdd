"""One record for each ecosystem whose installed packages can be read."""

from typing import NamedTuple


class ReadableEcosystem(NamedTuple):
    """Its reader is the module `lsp_search.installed.readers.<name>.reader`."""

    code_language: str  # the label of a code block that shows its signatures
    api_suffixes: tuple[str, ...]  # of the files that declare a package's names
    other_suffixes: tuple[str, ...] = ()  # of the other files that its reader opens, besides Markdown
    build_folders: tuple[str, ...] = ()  # inside a package, these hold none of its sources
    standard_packages: tuple[str, ...] = ()  # ordinary packages that describe the standard library
    imports_transitive: bool = False  # programs freely import what their dependencies brought along


READABLE = {
    "python": ReadableEcosystem(
        "python",
        (".py", ".pyi"),
        other_suffixes=(".so", ".pyd", "METADATA", "PKG-INFO"),
        build_folders=("__pycache__", "site-packages", "dist-packages"),
        imports_transitive=True,
    ),
    "npm": ReadableEcosystem(
        "typescript",
        (".d.ts", ".d.mts", ".d.cts"),
        other_suffixes=(".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", "package.json"),
        build_folders=("node_modules",),
        standard_packages=("@types/node", "typescript"),
    ),
    "cargo": ReadableEcosystem("rust", (".rs",), ("Cargo.toml",), build_folders=("target",)),
    "go": ReadableEcosystem("go", (".go",), ("go.mod",)),
}
