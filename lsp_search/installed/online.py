"""The address of an entry in its own version's online docs."""

from lsp_search.common.messages import message
from lsp_search.context.stack import Package, StackItem
from lsp_search.installed.entry import Entry
from lsp_search.ranking.homes import docs_home


def online_url(package: Package, entry: Entry) -> str | None:
    return docs_home(StackItem(name=entry.name, kind="library", evidence=message("ok"), package=package))
