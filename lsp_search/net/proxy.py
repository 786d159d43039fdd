"""Which proxy a request goes through: the setting's, else the system's, unless NO_PROXY names the host."""

import re
import urllib.request

import httpx

from lsp_search.common.messages import message
from lsp_search.net.errors import NetError
from lsp_search.net.hosts import DEFAULT_PORTS, is_listed


def proxy_for(url: httpx.URL, setting: str | None) -> httpx.Proxy | None:
    system = urllib.request.getproxies()
    address = setting or system.get(url.scheme) or system.get("all")
    if not address:
        return None
    exceptions = re.split(r"[,\s]+", system.get("no", ""))
    port = url.port or DEFAULT_PORTS[url.scheme]
    if "*" in exceptions or is_listed(url.host, port, exceptions, subdomains=True):
        return None
    if not setting and urllib.request.proxy_bypass(url.host):  # the list in macOS's or Windows's settings
        return None
    return _parse(address.strip())


def _parse(address: str) -> httpx.Proxy:
    # GNOME exports a SOCKS5 proxy as socks://.
    address = re.sub("^socks://", "socks5://", address) if "://" in address else f"http://{address}"
    try:
        proxy = httpx.Proxy(address)
        if proxy.url.host and (proxy.url.port or 0) < 65536:
            return proxy
    except (ValueError, httpx.InvalidURL):
        pass
    reason = message(
        "The proxy address is not valid. Write it as http://host:port or socks5://host:port "
        "in the proxy setting or HTTPS_PROXY."
    )
    raise NetError("proxy", reason)
