"""Short ways to write a Stack by hand."""

from lsp_search.common.messages import message
from lsp_search.context.stack import Package, Stack, StackItem


def package(name, version=None, ecosystem="python", **fields):
    return Package(
        ecosystem=ecosystem, name=name, version=version, **{"public": True, "direct": True} | fields
    )


def item(of):
    return StackItem(name=of.name, kind="library", evidence=message("test"), version=of.version, package=of)


def stack(language, *packages, version=None):
    """A buffer in that language which imports those packages."""
    spoken = StackItem(name=language, kind="language", evidence=message("test"), version=version, weight=1)
    return Stack(language=language, items=(spoken, *map(item, packages)), packages=packages)
