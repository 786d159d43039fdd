"""The address of an entry in its own version's online docs.

It cannot be tried without the network. So where a site's layout does not follow from the name alone, the link
goes to that version's search for the name, which always exists.
"""

import re
from urllib.parse import quote

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.readers.guides import SEPARATOR
from lsp_search.known.homes import docs_address, own_site, package_home, standard_home, web_link

_MDN_LINK = re.compile(r"\[MDN Reference\]\((https://developer\.mozilla\.org/[^\s()]+)\)")


def online_url(package: Package, entry: Entry) -> str | None:
    """A private package gets only the link in its own metadata: a click must not tell a registry its name."""
    if not (package.public or package.standard):
        return web_link(package.docs_url)
    name = entry.name.partition(SEPARATOR)[0]
    is_api = entry.kind not in ("section", "error") and not entry.internal
    if package.ecosystem == "go":
        return _go(package, name, is_api or entry.markup == "godoc")
    if package.ecosystem == "npm":
        return _npm(package, entry, name)
    if package.ecosystem == "cargo":
        return _cargo(package, name, entry, is_api or entry.markup == "rustdoc")
    if package.ecosystem == "python" and is_api and (page := _python(package, name, entry)):
        return page
    return package_home(package.ecosystem, package.name, package.version, package.docs_url)


def _go(package: Package, name: str, has_anchor: bool) -> str | None:
    inside = name if package.standard else name.removeprefix(package.name)
    slash = inside.rfind("/") + 1
    last, _, symbol = inside[slash:].partition(".")
    folder, anchor = inside[:slash] + last, f"#{quote(symbol)}" if symbol and has_anchor else ""
    if package.standard:
        return f"{standard_home('go', folder, package.version)}{anchor}"
    return f"{package_home('go', package.name, package.version, None)}{quote(folder)}{anchor}"


def _npm(package: Package, entry: Entry, name: str) -> str | None:
    if name.startswith("globalThis."):  # JavaScript's and the DOM's built-ins
        link = _MDN_LINK.search(entry.doc)
        return link[1] if link else docs_address("search", "npm", "javascript", None, name.partition(".")[2])
    if package.describes == "node":
        module = re.split("[./]", name)[0]
        return standard_home("npm", "globals" if module == "node" else module, package.api_version)
    site = own_site("npm", package.describes, package.api_version, None) if package.describes else None
    return site or package_home("npm", package.name, package.version, package.docs_url)


def _cargo(package: Package, name: str, entry: Entry, is_api: bool) -> str | None:
    crate, *path = name.split(".")
    if package.standard:
        root = standard_home("cargo", crate, package.version)
    else:
        root = f"{package_home('cargo', package.name, package.version, None)}"
        root += f"/{quote(crate)}/" if package.version else f"/latest/{quote(crate)}/"
    if not (is_api and path):
        return root
    if entry.kind == "module":
        return f"{root}{quote('/'.join(path))}/"
    # An item's page is under the path where it is defined, and has its keyword in its name.
    return f"{root}?search={quote('::'.join([crate, *path]))}&go_to_first=true"


def _python(package: Package, name: str, entry: Entry) -> str | None:
    about = ("python", package.name, package.version)
    if entry.kind in ("function", "method", "class") and (page := docs_address("api", *about, name)):
        return page
    # An attribute may be a module's or a class's, and only a module has a page.
    module = name.rsplit(".", {"module": 0, "method": 2}.get(entry.kind, 1))[0]
    if page := docs_address("member", *about, module):
        return page if entry.kind == "module" else f"{page}#{quote(name)}"
    return docs_address("search", *about, name.removeprefix("builtins."))
