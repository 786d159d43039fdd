"""package.json, tsconfig.json, and the settings that say which registry a package comes from."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from lsp_search.context.disk import Disk, join, upwards
from lsp_search.context.formats import json, json_with_comments, outline, text_of
from lsp_search.context.origins import origin_of
from lsp_search.context.stack import Origin

_LOCAL = ("workspace:", "file:", "link:", "portal:", ".", "/", "~/")
_REGISTRY_LINE = re.compile(
    r"""^[ \t]*"?(?:(@[\w.-]+):)?registry"?[ \t=]+["']?([^\s"']+)""", re.MULTILINE | re.I
)
_BUN_SCOPES = re.compile(r"\[install\.scopes\]([^\[]*)")
_BUN_SCOPE = re.compile(r"""^\s*["']?@?([\w.-]+)["']?\s*=""", re.MULTILINE)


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
        config = disk.parse(
            join(folder, name), lambda text: json_with_comments(text.strip() or "{}", _CompilerConfig)
        )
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


class Registries:
    """pnpm, Yarn and Bun leave the registry out of a lockfile when it is the configured one."""

    def __init__(self, disk: Disk, folder: str) -> None:
        self._by_scope: dict[str, Origin] = {}
        folders = [disk.home(), *reversed(list(upwards(folder)))]
        texts = [disk.text(disk.variable("NPM_CONFIG_USERCONFIG"))]
        for parent in folders:
            texts += [
                disk.text(join(parent, name)) for name in (".npmrc", ".yarnrc", "bunfig.toml", ".bunfig.toml")
            ]
        for text in texts:
            for scope, url in _REGISTRY_LINE.findall(text):
                self._note(scope, url)
            for table in _BUN_SCOPES.findall(text):
                self._by_scope |= {f"@{scope}": "elsewhere" for scope in _BUN_SCOPE.findall(table)}
        for parent in folders:
            for name in (".yarnrc.yml", "pnpm-workspace.yaml"):
                for scope, url in disk.parse(join(parent, name), _yaml_registries) or ():
                    self._note(scope, url)
        for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY", "YARN_NPM_REGISTRY_SERVER"):
            if url := disk.variable(name):
                self._note("", url)

    def origin(self, name: str) -> Origin:
        return self.of_scope(name) or self._by_scope.get("", "registry")

    def of_scope(self, name: str) -> Origin | None:
        return self._by_scope.get(name.partition("/")[0]) if name.startswith("@") else None

    def _note(self, scope: str, url: str) -> None:
        # A scope is given a registry of its own, even the default one, in order to log in to it.
        self._by_scope[scope] = "registry" if not scope and origin_of(url) == "registry" else "elsewhere"


def _yaml_registries(text: str) -> list[tuple[str, str]]:
    found, section, scope_indent = [], "", 0
    for indent, key, value in outline(text):
        if indent == 0:
            section, scope_indent = key, 0
            if key in ("npmRegistryServer", "registry"):
                found.append(("", value))
        elif section in ("npmScopes", "registries") and indent == (scope_indent := scope_indent or indent):
            found.append(("" if key == "default" else f"@{key.lstrip('@')}", value))
    return found
