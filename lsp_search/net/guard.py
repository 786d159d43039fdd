"""The address guard: a URL from a page or a buffer reaches public addresses only."""

import asyncio
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from lsp_search.common.escape import one_line
from lsp_search.common.messages import message
from lsp_search.net.errors import NetError
from lsp_search.net.hosts import DEFAULT_PORTS, Address, is_listed, literal_address, normalise
from lsp_search.net.resolver import HostResolver

LOOKUP_SECONDS = 2  # on a proxy-only network, lookups may never be answered
_LOCAL_DOMAINS = (
    ".localhost", ".local", ".localdomain", ".internal", ".intranet", ".lan", ".home", ".corp", ".home.arpa",
)  # fmt: skip
# What `is_global` lets through in some Python versions, and Azure's host agent.
_NOT_PUBLIC = [ip_network(net) for net in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32")]
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some VPNs answer every lookup from these ranges, and their proxy connects by name.
_FAKE = [ip_network(net) for net in ("198.18.0.0/15", "fc00::/18")]


def is_public(address: Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and not _within(address, _NOT_PUBLIC)
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if inner := address.ipv4_mapped or address.sixtofour:
        return is_public(inner)
    return address in _GLOBAL_UNICAST and address.is_global and not address.teredo


def looks_private(host: str) -> bool:
    """Whether the spelling alone shows it: a private literal or a local name."""
    name = normalise(host)
    if (address := literal_address(name)) is not None:
        return not is_public(address)
    return "." not in name or name.endswith(_LOCAL_DOMAINS)


def is_allowed(host: str, port: int, allow_hosts: Iterable[str]) -> bool:
    return is_listed(host, port, allow_hosts, subdomains=False)


def check_url(url: str, allow_hosts: Iterable[str]) -> str:
    """Refuse what can be refused without a lookup. Returns the host."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port or DEFAULT_PORTS.get(parts.scheme, 0)
    except ValueError:
        raise not_a_url() from None
    if parts.scheme not in DEFAULT_PORTS or not host:
        raise not_a_url()
    if not is_allowed(host, port, allow_hosts):
        check_name(host)
    return host


def check_name(host: str) -> None:
    if looks_private(host):
        raise _refusal(host)


def check_addresses(host: str, addresses: Iterable[str]) -> None:
    """For the addresses that are about to be dialled."""
    private = [address for address in map(ip_address, addresses) if not is_public(address)]
    if private and all(_within(address, _FAKE) for address in private):
        reason = message(
            "{host} resolves to {address}, a private address that some VPNs hand out. "
            "Set proxy to the VPN's proxy port, or add the host to allowHosts.",
            host=host,
            address=str(private[0]),
        )
        raise NetError("private", reason)
    if private:
        raise _refusal(host)


async def check_lookup(host: str, resolver: HostResolver) -> None:
    """For a host that someone else connects to. A name that does not resolve here may resolve there."""
    try:
        async with asyncio.timeout(LOOKUP_SECONDS):
            addresses = await resolver(normalise(host))
    except OSError:
        return
    check_addresses(host, (address for address in addresses if not _within(ip_address(address), _FAKE)))


def not_a_url() -> NetError:
    return NetError("invalid", message("The address is not a valid http or https URL."))


def _refusal(host: str) -> NetError:
    reason = message(
        "{host} is a private or local address, so it was not fetched. To allow it, add it to allowHosts.",
        host=one_line(host, 100),
    )
    return NetError("private", reason)


def _within(address: Address, networks: Iterable[IPv4Network | IPv6Network]) -> bool:
    return any(address in network for network in networks)
