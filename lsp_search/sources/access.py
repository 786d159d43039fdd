"""Where a source is reached, and with which key, under the present settings."""

import os
import tomllib
from pathlib import Path
from typing import Literal, cast
from urllib.parse import urlsplit

from msgspec import Struct

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings, SourceName
from lsp_search.sources.catalogue import EXA_REST_BASE, SOURCES, Source

Purpose = Literal["search", "fetch"]


class Unconfigured(Failure):
    """The source lacks a setting that it needs."""


class Access(Struct, frozen=True):
    source: Source
    base: str
    key: str | None = None
    chosen: bool = False  # the user set the base
    whole: bool = False  # the base is the call's whole URL

    @property
    def paid(self) -> bool:
        return bool(self.key and self.source.paid_seconds)

    @property
    def identity(self) -> tuple[str, str, str | None]:
        """For cache keys, which are stored as digests."""
        return self.source.name, self.base, self.key

    def ends_with(self, path: str) -> bool:
        return urlsplit(self.base).path.endswith(path)

    def url(self, path: str) -> str:
        """The base with this path after it, less any start of the path that the base already ends in."""
        if self.whole:
            return self.base
        parts = urlsplit(self.base)
        starts = (path[:at] for at in range(len(path), 0, -1) if at == len(path) or path[at] == "/")
        shared = next((start for start in starts if parts.path.endswith(start)), "")
        return parts._replace(path=parts.path + path.removeprefix(shared)).geturl()

    def __repr__(self) -> str:
        return f"<Access {self.source.name}>"


def access_to(name: str, settings: Settings, purpose: Purpose = "search") -> Access:
    """Raises Unconfigured. It may read a file."""
    source = SOURCES[name]
    key = (getattr(settings, source.key_field) or "").strip() if source.key_field else ""
    if name == "kimi" and not key and _has_chosen_kimi(settings):
        key = (os.environ.get("KIMI_CODING_API_KEY") or os.environ.get("KIMI_API_KEY") or "").strip()
        if not key:
            key, url = _kimi_cli_login(purpose)
            if url:  # such a key goes only to the URL stored beside it
                return Access(source, _checked(url, name), key, chosen=True, whole=True)
    if source.needs_key and not key:
        raise Unconfigured(message("Set {setting} to use it.", setting=f"{name}ApiKey"))
    if name == "google" and not settings.google_cx:
        raise Unconfigured(message("Set {setting} to use it.", setting="googleCx"))
    if endpoint := settings.endpoints.get(cast(SourceName, name)):
        return Access(source, _checked(endpoint, name, source.calls), key or None, chosen=True)
    if not source.base:
        raise Unconfigured(message("Set {setting} to use it.", setting=f"endpoints.{name}"))
    return Access(source, EXA_REST_BASE if name == "exa" and key else source.base, key or None)


def _checked(endpoint: str, name: str, calls: tuple[str, ...] = ()) -> str:
    try:
        parts = urlsplit(endpoint.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise Unconfigured(message("The endpoint of {name} must be an http or https URL.", name=name))
    path = parts.path.rstrip("/")
    for call in calls:
        path = path.removesuffix(call)
    return parts._replace(path=path, fragment="").geturl()


def _has_chosen_kimi(settings: Settings) -> bool:
    listed = settings.sources_listed and "kimi" in settings.sources
    return listed or "kimi" in settings.fallbacks or settings.fetch_provider == "kimi"


def _kimi_cli_login(purpose: Purpose) -> tuple[str, str]:
    """The key and URL in the Kimi CLI's config file. After a browser login it holds no key."""
    for variable, folder in (("KIMI_CODE_HOME", ".kimi-code"), ("KIMI_SHARE_DIR", ".kimi")):
        path = Path(os.environ.get(variable) or Path.home() / folder) / "config.toml"
        try:
            config = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, ValueError):
            reason = message(
                "{path} could not be read as TOML. Repair it, or set kimiApiKey.", path=str(path)
            )
            raise Unconfigured(reason) from None
        for service in (purpose, "search", "fetch"):
            key, url = (
                _text_at(config, "services", f"moonshot_{service}", f) for f in ("api_key", "base_url")
            )
            if key and service == purpose:
                return key, url
            if key and (not url or url.endswith(f"/{service}")):  # one key serves both calls of a host
                return key, url and url.removesuffix(service) + purpose
    return "", ""


def _text_at(value: object, *names: str) -> str:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value.strip() if isinstance(value, str) else ""
