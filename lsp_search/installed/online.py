"""The address of an entry in its own version's online docs.

It cannot be tried without the network. So where a site's layout does not follow from the name alone, the link
goes to that version's search for the name, which always exists.
"""

import re
from urllib.parse import quote

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.readers.guides import SEPARATOR
from lsp_search.installed.store.selection import described_by
from lsp_search.known.homes import own_site, package_home, standard_home, versioned_root, web_link

# Python sites that have a page for each name that matches.
_PAGES = {
    "pandas": (r"pandas\.(?:(?:DataFrame|Series)\.)?[a-zA-Z]\w*", "reference/api/{}.html"),
    "numpy": (r"numpy\.(?:(?:linalg|fft|ndarray)\.)?[a-z]\w*", "reference/generated/{}.html"),
    "scipy": (r"scipy\.[a-z]+\.[a-zA-Z]\w*", "reference/generated/{}.html"),
    "scikit-learn": (r"sklearn\.\w+\.[a-zA-Z]\w*", "modules/generated/{}.html"),
    "matplotlib": (r"matplotlib\.(?:pyplot|axes\.Axes)\.[a-z]\w*", "api/_as_gen/{}.html"),
}
# The standard modules whose docs are spread over pages with other names.
_SPREAD = ("asyncio", "email", "tkinter", "xml", "builtins")


def online_url(package: Package, entry: Entry) -> str | None:
    """A private package gets only the link in its own metadata: a click must not tell a registry its name."""
    if not (package.public or package.standard):
        return web_link(package.docs_url)
    name = entry.name.partition(SEPARATOR)[0]
    is_api = entry.kind not in ("section", "error") and not entry.internal
    if package.ecosystem == "go":
        return _go(package, name, is_api or entry.markup == "godoc")
    if package.ecosystem == "npm":
        return _npm(package, name)
    if package.ecosystem == "cargo":
        return _cargo(package, name, entry, is_api or entry.markup == "rustdoc")
    if is_api and (page := _python(package, name, entry)):
        return page
    if package.standard:
        return versioned_root("python", "python", package.version)
    return package_home(package.ecosystem, package.name, package.version, package.docs_url)


def _go(package: Package, name: str, has_anchor: bool) -> str | None:
    inside = name if package.standard else name.removeprefix(package.name)
    slash = inside.rfind("/") + 1
    last, _, symbol = inside[slash:].partition(".")
    folder, anchor = inside[:slash] + last, f"#{quote(symbol)}" if symbol and has_anchor else ""
    if package.standard:
        return f"{standard_home('go', folder, package.version)}{anchor}"
    return f"{package_home('go', package.name, package.version, None)}{quote(folder)}{anchor}"


def _npm(package: Package, name: str) -> str | None:
    described = described_by(package)
    if described == "node":
        module = re.split("[./]", name)[0]
        return standard_home("npm", "globals" if module == "node" else module, package.version)
    site = own_site("npm", described, package.version, None) if described != package.name else None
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
    root = versioned_root("python", package.name, package.version)
    if not root:
        return None
    pattern, page = _PAGES.get(package.name.lower(), ("", ""))
    if entry.kind in ("function", "method", "class") and re.fullmatch(pattern, name):
        return root + page.format(quote(name))
    if package.standard and (module := _standard_page(name, entry)):
        return f"{standard_home('python', module.lower(), package.version)}#{quote(name)}"
    query = quote(name.removeprefix("builtins."))
    return f"{root}search/?q={query}" if package.name.lower() == "django" else f"{root}search.html?q={query}"


def _standard_page(name: str, entry: Entry) -> str | None:
    parts = name.split(".")
    if entry.kind == "attribute":  # of a module or of a class
        return parts[0] if len(parts) == 2 and parts[0] not in _SPREAD else None
    module = parts[: len(parts) - {"module": 0, "method": 2}.get(entry.kind, 1)]
    return ".".join(module) if module and module[0] not in _SPREAD else None
