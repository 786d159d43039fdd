"""Where to read about something in the stack, at the version that the user has."""

from lsp_search.context.stack import StackItem
from lsp_search.known.homes import own_site, package_home, standard_home, web_link


def docs_home(item: StackItem) -> str | None:
    package = item.package
    if package is None:
        return None
    if not package.public:  # a click must not tell a registry its name
        return web_link(package.docs_url)
    about = (package.ecosystem, package.name, package.version, package.docs_url)
    if package.standard:
        return standard_home(package.ecosystem, item.name, package.version) or own_site(*about)
    return package_home(*about)
