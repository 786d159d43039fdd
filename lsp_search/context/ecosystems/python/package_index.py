"""The package index that the user's pip or uv is set to use.

Only variables and the user's and the system's files count. A project's files do not: a cloned repository must
not choose the server that is told which packages the user has.
"""

import base64
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any
from urllib.parse import unquote, urlsplit

import platformdirs

from lsp_search.context.disk import Disk, join
from lsp_search.context.formats import ini, text_of, toml


@dataclass(frozen=True)
class PackageIndex:
    url: str  # without credentials or a final slash
    authorization: str | None = field(default=None, repr=False)  # the header that stands for them


def configured_index() -> PackageIndex | None:
    """None if no index on the web is set. It reads a few files."""
    for address in filter(None, _addresses(Disk())):
        try:
            parts = urlsplit(address.strip().partition(" ")[0].strip("'\""))
        except ValueError:
            continue
        if parts.scheme in ("http", "https") and parts.hostname:
            login = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}"
            return PackageIndex(
                f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}",
                f"Basic {base64.b64encode(login.encode()).decode()}" if login != ":" else None,
            )
    return None


def _addresses(disk: Disk) -> Iterator[str | None]:
    """A variable goes before a file, and the user's file before the system's."""
    default = disk.variable("UV_DEFAULT_INDEX") or ""
    yield default if default.startswith(("http:", "https:")) else default.partition("=")[2]  # name=address
    yield from map(disk.variable, ("UV_INDEX_URL", "PIP_INDEX_URL"))
    config = disk.variable("APPDATA") or disk.folder("XDG_CONFIG_HOME", ".config")
    pip = "pip.ini" if os.name == "nt" else "pip.conf"
    pip_file, system = disk.variable("PIP_CONFIG_FILE"), platformdirs.site_config_dir("pip", appauthor=False)
    files = [
        (disk.variable("UV_CONFIG_FILE"), _uv_index),
        (pip_file, _pip_index),
        (join(config, "uv", "uv.toml"), _uv_index),
        (join(config, "pip", pip), _pip_index),
        (join(platformdirs.user_config_dir("pip", appauthor=False, roaming=True), pip), _pip_index),
        (disk.home("pip" if os.name == "nt" else ".pip", pip), _pip_index),
        ("/etc/uv/uv.toml", _uv_index),
        (join(system, pip), _pip_index),
        ("/etc/pip.conf", _pip_index),
    ]
    for path, parser in files:
        # A relative path would lead into whichever project is the current folder.
        if path and os.path.isabs(path) and not (parser is _pip_index and pip_file == os.devnull):  # noqa: PTH117
            yield disk.parse(path, parser)


def _uv_index(text: str) -> str | None:
    data = toml(text, dict[str, Any])
    addresses = [index["url"] for index in data.get("index", ()) if index.get("default")]
    addresses += [data.get("index-url"), data.get("pip", {}).get("index-url")]
    return next(filter(None, map(text_of, addresses)), None)


def _pip_index(text: str) -> str | None:
    config = ini(text)
    places = product(("install", "global"), ("index-url", "index_url"))
    return next(filter(None, (config.get(*place, fallback=None) for place in places)), None)
