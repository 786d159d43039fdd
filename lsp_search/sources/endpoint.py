"""Where a source is reached, and with which key, under the present settings."""

from typing import Literal, cast
from urllib.parse import urlsplit

from msgspec import Struct

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings, SourceName
from lsp_search.sources.catalogue import SERVICES, Service

Purpose = Literal["search", "fetch"]


class Unconfigured(Failure):
    """The source lacks a setting that it needs."""


class Endpoint(Struct, frozen=True):
    service: Service
    base: str
    key: str | None = None
    chosen: bool = False  # the user set the base
    whole: bool = False  # the base is the call's whole URL

    @property
    def paid(self) -> bool:
        return bool(self.key and self.service.paid_seconds)

    @property
    def identity(self) -> tuple[str, str, str | None]:
        """For cache keys, which are stored as digests."""
        return self.service.name, self.base, self.key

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
        return f"<Endpoint {self.service.name}>"


def endpoint_for(name: str, settings: Settings, purpose: Purpose = "search") -> Endpoint:
    """Raises Unconfigured. It may read a file."""
    service = SERVICES[name]
    key = (getattr(settings, service.key_field) or "").strip() if service.key_field else ""
    if service.login and not key:
        try:
            key, url = service.login(settings, purpose)
        except Failure as failure:
            raise Unconfigured(failure.reason) from None
        if url:  # such a key goes only to the URL stored beside it
            return Endpoint(service, _checked(url, name), key, chosen=True, whole=True)
    unset = [service.key_field] if service.key_field and service.needs_key and not key else []
    if unset := unset + [field for field in service.needs if not getattr(settings, field)]:
        raise Unconfigured(message("Set {setting} to use it.", setting=_setting_name(unset[0])))
    if base := settings.endpoints.get(cast(SourceName, name)):
        return Endpoint(service, _checked(base, name, service.calls), key or None, chosen=True)
    if not service.base:
        raise Unconfigured(message("Set {setting} to use it.", setting=f"endpoints.{name}"))
    return Endpoint(service, (key and service.keyed_base) or service.base, key or None)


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


def _setting_name(field: str) -> str:
    return Settings.__struct_encode_fields__[Settings.__struct_fields__.index(field)]
