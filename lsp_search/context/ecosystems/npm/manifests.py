"""package.json and tsconfig.json."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from lsp_search.context.disk import Disk, join
from lsp_search.context.formats import json, json_with_comments, text_of
from lsp_search.context.origins import origin_of
from lsp_search.context.stack import Origin

_LOCAL = ("workspace:", "file:", "link:", "portal:", ".", "/", "~/")


class Manifest(Struct, rename="camel"):
    """Published packages put all sorts of things in the fields that are `Any`."""

    name: str | None = None
    version: str | None = None
    dependencies: dict[str, str] | None = None
    dev_dependencies: dict[str, str] | None = None
    peer_dependencies: dict[str, str] | None = None
    optional_dependencies: dict[str, str] | None = None
    workspaces: Any = None
    engines: Any = None
    volta: Any = None
    homepage: Any = None
    repository: Any = None
    publish_config: Any = None

    def needed(self) -> dict[str, str]:
        """What is installed along with it."""
        return (self.peer_dependencies or {}) | (self.optional_dependencies or {}) | (self.dependencies or {})

    def declared(self) -> dict[str, str]:
        return self.needed() | (self.dev_dependencies or {})

    def repository_url(self) -> str | None:
        return text_of(self.repository.get("url") if isinstance(self.repository, dict) else self.repository)

    def node_version(self) -> str | None:
        return next((text_of(t.get("node")) for t in (self.volta, self.engines) if isinstance(t, dict)), None)


def parse_manifest(text: str) -> Manifest:
    return json(text, Manifest)


class _CompilerOptions(Struct, rename="camel"):
    base_url: str | None = None
    paths: dict[str, list[str]] = {}


class _CompilerConfig(Struct, rename="camel"):
    compiler_options: _CompilerOptions = field(default_factory=_CompilerOptions)


def aliases(disk: Disk, folder: str) -> Iterator[str]:
    """The names that tsconfig.json gives to the project's own folders. They look like packages."""
    for name in disk.names(folder, "[jt]sconfig*.json"):
        config = disk.parse(join(folder, name), lambda text: json_with_comments(text, _CompilerConfig))
        options = (config or _CompilerConfig()).compiler_options
        for pattern, targets in options.paths.items():
            if not any("node_modules" in target for target in targets):
                yield pattern.rstrip("/*")
        if options.base_url:
            for entry in disk.names(join(folder, options.base_url), "[!.]*[!~]"):
                stem, _, extension = entry.partition(".")
                if extension in ("", "js", "jsx", "ts", "tsx") and entry != "node_modules":
                    yield stem


def split_specifier(text: str) -> tuple[str, str]:
    """`@scope/name@^1.0` is a name and a range."""
    name, _, rest = text[1:].partition("@")
    return text[:1] + name, rest


def origin_of_range(wanted: str) -> Origin | None:
    """None for a version or range, which comes from a registry."""
    if wanted.startswith(_LOCAL):
        return "workspace"
    if wanted.startswith(("npm:", "catalog:", "patch:")) or not (":" in wanted or "/" in wanted):
        return None
    return origin_of(wanted)
