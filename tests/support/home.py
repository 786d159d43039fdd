"""Keeps tests and benchmarks away from the developer's own files and settings."""

import os

_PREFIXES = ("LSP_SEARCH_", "KIMI_", "XDG_", "LC_")
_NAMES = {
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "LANG",
    "LANGUAGE",
    "NO_COLOR",
    "FORCE_COLOR",
    "PYTHONDONTWRITEBYTECODE",
}
_DEFAULTS = {"LANG": "C.UTF-8", "LSP_SEARCH_MODEL": "off"}  # or a search would download it
_KEPT = {"LSP_SEARCH_DATA"}


def leaks_into_tests(name):
    return name not in _KEPT and (
        name.startswith(_PREFIXES) or name in _NAMES or name.lower().endswith("_proxy")
    )


def isolated_variables(home):
    folders = {f"XDG_{kind.upper()}_HOME": home / kind for kind in ("cache", "config", "data", "state")}
    folders |= {"HOME": home, "USERPROFILE": home, "WIN_PD_OVERRIDE_LOCAL_APPDATA": home / "local"}
    return {name: str(path) for name, path in folders.items()} | _DEFAULTS


def isolated_environment(home):
    """The whole environment for a child process."""
    return {k: v for k, v in os.environ.items() if not leaks_into_tests(k)} | isolated_variables(home)
