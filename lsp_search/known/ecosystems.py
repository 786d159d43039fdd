"""One record for each ecosystem of packages."""

from typing import Literal, NamedTuple

Ecosystem = Literal["python", "npm", "cargo", "go", "maven", "nuget", "rubygems", "composer", "other"]


class ReadableEcosystem(NamedTuple):
    """Its reader is the module `lsp_search.installed.readers.<name>.reader`."""

    code_language: str  # the label of a code block that shows its signatures
    api_suffixes: tuple[str, ...]  # of the files that declare a package's names
    other_suffixes: tuple[str, ...] = ()  # of the other files that its reader opens, besides Markdown
    build_folders: tuple[str, ...] = ()  # inside a package, these hold none of its sources
    standard_packages: tuple[str, ...] = ()  # ordinary packages that describe the standard library
    imports_transitive: bool = False  # programs freely import what their dependencies brought along


class EcosystemRecord(NamedTuple):
    languages: tuple[str, ...]  # LSP language ids, the main one first
    project_reader: str  # a module of `context.ecosystems` with `read(disk, folder, settings) -> Project`
    manifests: str  # patterns for the files that mark a project's folder
    installed: ReadableEcosystem | None = None  # if the docs of its installed packages can be read


# In a folder that has the manifests of several, and no source files to tell by, the earlier one counts.
BY_NAME: dict[Ecosystem, EcosystemRecord] = {
    "python": EcosystemRecord(
        ("python",),
        "python.reader",
        "pyproject.toml Pipfile setup.py setup.cfg [Rr]equirements*.txt requirements*.in environment.y*ml"
        " pixi.toml uv.lock poetry.lock pdm.lock Pipfile.lock pixi.lock pylock*.toml requirements/*.txt",
        ReadableEcosystem(
            "python",
            (".py", ".pyi"),
            other_suffixes=(".so", ".pyd", "METADATA", "PKG-INFO"),
            build_folders=("__pycache__", "site-packages", "dist-packages"),
            imports_transitive=True,
        ),
    ),
    "cargo": EcosystemRecord(
        ("rust",),
        "cargo",
        "Cargo.toml",
        ReadableEcosystem("rust", (".rs",), ("Cargo.toml",), build_folders=("target",)),
    ),
    "go": EcosystemRecord(("go",), "go", "go.mod", ReadableEcosystem("go", (".go",), ("go.mod",))),
    "maven": EcosystemRecord(("java", "kotlin"), "jvm.reader", "pom.xml build.gradle build.gradle.kts"),
    "nuget": EcosystemRecord(("csharp",), "nuget", "*.csproj"),
    "rubygems": EcosystemRecord(("ruby",), "bundler", "Gemfile Gemfile.lock"),
    "composer": EcosystemRecord(("php",), "composer", "composer.json"),
    "npm": EcosystemRecord(
        ("javascript", "typescript"),
        "npm.reader",
        "package.json",
        ReadableEcosystem(
            "typescript",
            (".d.ts", ".d.mts", ".d.cts"),
            other_suffixes=(".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", "package.json"),
            build_folders=("node_modules",),
            standard_packages=("@types/node", "typescript"),
        ),
    ),
}
READABLE: dict[str, ReadableEcosystem] = {name: r.installed for name, r in BY_NAME.items() if r.installed}
