"""Which registry npm, pnpm, Yarn and Bun are set to take a package from."""

import re

import platformdirs

from lsp_search.context.disk import Disk, join, upwards
from lsp_search.context.formats import outline
from lsp_search.context.origins import origin_of
from lsp_search.context.stack import Origin

_REGISTRY_LINE = re.compile(
    r"""^[ \t]*"?(?:(@[\w.-]+):)?registry"?[ \t=]+["']?([^\s"']+)""", re.MULTILINE | re.I
)
_BUN_SCOPES = re.compile(r"\[install\.scopes\]([^\[]*)")
_BUN_SCOPE = re.compile(r"""^\s*["']?@?([\w.-]+)["']?\s*=""", re.MULTILINE)
_PNPM_SECTION = re.compile(r"^(?:registries|_auth):.*+(?:\n(?:[ \t#-].*+|$))*+", re.MULTILINE)
_PNPM_ROUTE = re.compile(
    r"""(?<!\S)#.*|\bdefault["']?:\s+["']?(?P<default>[^\s"',}]+)"""
    r"""|(?P<url>(?:https?://|\$\{)[^\s"',]+)|(?P<scope>(?<!\w)@[\w.-]*)"""
)
_VARIABLES = (
    "npm_config_registry", "NPM_CONFIG_REGISTRY", "pnpm_config_registry", "PNPM_CONFIG_REGISTRY",
    "YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "BUN_CONFIG_REGISTRY",
)  # fmt: skip
Route = tuple[str, str]  # a scope, or "" for all other packages, and the registry's address


class Registries:
    """pnpm, Yarn and Bun leave the registry out of a lockfile when it is the configured one."""

    def __init__(self, disk: Disk, folder: str) -> None:
        files = [disk.variable(f"NPM_CONFIG_{name}CONFIG") for name in ("GLOBAL", "USER")]
        files += [
            join(home, name) for home in _pnpm_folders(disk) for name in ("rc", "auth.ini", "config.yaml")
        ]
        for parent in (disk.home(), *reversed(list(upwards(folder)))):
            names = (".npmrc", ".yarnrc", "bunfig.toml", ".bunfig.toml", ".yarnrc.yml", "pnpm-workspace.yaml")
            files += [join(parent, name) for name in names]
        self._by_scope: dict[str, Origin] = {}
        for file in filter(None, files):
            routes = disk.parse(file, _yaml_routes if file.endswith((".yml", ".yaml")) else _rc_routes)
            self._note([("", "")] if file in disk.broken else routes or [])
        self._note([("", url) for url in map(disk.variable, _VARIABLES) if url])

    def origin(self, name: str) -> Origin:
        return self.of_scope(name) or self._by_scope.get("", "registry")

    def of_scope(self, name: str) -> Origin | None:
        return self._by_scope.get(name.partition("/")[0]) if name.startswith("@") else None

    def _note(self, routes: list[Route]) -> None:
        # Each tool reads other files, so a company's registry in any of them counts. A scope is given a
        # registry of its own, even the default one, in order to log in to it.
        for scope, url in routes:
            if scope or origin_of(url) != "registry":
                self._by_scope[scope] = "elsewhere"


def _pnpm_folders(disk: Disk) -> list[str]:
    """Where each system has pnpm's settings."""
    return [
        disk.variable("PNPM_CONFIG_HOME") or join(disk.folder("XDG_CONFIG_HOME", ".config"), "pnpm"),
        disk.home("Library", "Preferences", "pnpm"),
        join(platformdirs.user_data_dir("pnpm", appauthor=False), "config"),
    ]


def _rc_routes(text: str) -> list[Route]:
    scopes = (scope for table in _BUN_SCOPES.findall(text) for scope in _BUN_SCOPE.findall(table))
    return [*_REGISTRY_LINE.findall(text), *((f"@{scope}", "") for scope in scopes)]


def _yaml_routes(text: str) -> list[Route]:
    found, section, scope_indent = [], "", 0
    for indent, key, value in outline(text):
        if indent == 0:
            section, scope_indent = key, 0
            if key in ("npmRegistryServer", "registry"):
                found.append(("", value.partition(" #")[0].strip("'\" ")))
        elif section == "npmScopes" and indent == (scope_indent := scope_indent or indent):
            found.append((f"@{key.lstrip('@')}", value))
    # pnpm maps scopes to addresses, or an address to its scopes, among which `@` is all other packages.
    url = ""
    for route in _PNPM_ROUTE.finditer("\n".join(_PNPM_SECTION.findall(text))):
        url = route["url"] or url
        if route["default"] or route["scope"] == "@":
            found.append(("", route["default"] or url))
        elif route["scope"]:
            found.append((route["scope"], url))
    return found
