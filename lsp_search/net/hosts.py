"""Host names as people and URLs spell them, and lists of them such as `allowHosts` and NO_PROXY."""

import contextlib
import socket
import unicodedata
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote, urlsplit

Address = IPv4Address | IPv6Address
DEFAULT_PORTS = {"http": 80, "https": 443}


def normalise(host: str) -> str:
    """The name as the most lenient resolver or proxy would read it."""
    name = unicodedata.normalize("NFKC", unquote(host)).strip("[] ").lower()
    with contextlib.suppress(UnicodeError):
        name = name.encode("idna").decode()
    return name.rstrip(".")


def literal_address(host: str) -> Address | None:
    """The address that a normalised host spells, also in short, decimal, octal or hexadecimal form."""
    with contextlib.suppress(ValueError):
        return ip_address(host.partition("%")[0])
    with contextlib.suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    return None


def is_listed(host: str, port: int, entries: Iterable[str], *, subdomains: bool) -> bool:
    """An entry is a host, `host:port`, `*.domain`, a network such as `10.0.0.0/8`, or a pasted URL."""
    return any(_matches(normalise(host), port, entry.strip(), subdomains) for entry in entries)


def _matches(host: str, port: int, entry: str, subdomains: bool) -> bool:
    with contextlib.suppress(ValueError):
        return ip_address(host) in ip_network(entry, strict=False)
    try:
        parts = urlsplit(entry if "://" in entry else f"//{entry}")
        if not parts.hostname or parts.port not in (None, port):
            return False
    except ValueError:
        return False
    name = normalise(parts.hostname.lstrip("*."))
    subdomains |= parts.hostname.startswith(("*.", "."))
    return host == name or (subdomains and host.endswith(f".{name}"))
