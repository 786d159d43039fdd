"""What each tool takes. The docstrings and descriptions are what an agent reads."""

from typing import Annotated

from msgspec import Meta, Struct

MaxTokens = Annotated[int, Meta(ge=100, le=20_000, description="The most tokens to return.")]


class ToolArguments(Struct, kw_only=True, rename="camel", forbid_unknown_fields=True):
    path: Annotated[
        str,
        Meta(description="The file that you work on, or a folder of the project. It gives the versions."),
    ] = "."


class SearchTool(ToolArguments, kw_only=True):
    """Answer a question about a library, or explain an error, from the manuals and docstrings of the versions
    that this project has installed, and from the web. Returns passages with their code, best first.
    Give either query or error. No library id is needed, but naming the library helps.
    """

    query: Annotated[str, Meta(description="A question or an API name: 'django bulk insert or update'.")] = ""
    error: Annotated[str, Meta(description="A whole error message, traceback or log.")] = ""
    max_tokens: MaxTokens = 2000


class ReadTool(ToolArguments, kw_only=True):
    """Read a web page, or the address of a search result, as Markdown, from the section that matters."""

    url: Annotated[str, Meta(description="A web address, or an address that search gave.")]
    query: Annotated[str, Meta(description="Start at the section that answers this.")] = ""
    max_tokens: MaxTokens = 2000
    offset: Annotated[
        int,
        Meta(
            ge=-1,
            description="Start at this character: 0 for the top, or where the last read ended.",
        ),
    ] = -1


class CheckTool(ToolArguments, kw_only=True):
    """List the names and keyword arguments in Python, TypeScript or JavaScript code that the installed
    versions lack or deprecate, with replacements when the docs give them. The code is neither run nor sent.
    """

    code: Annotated[str, Meta(description="The code, with its imports.")]
    language: Annotated[
        str, Meta(description="python, typescript or javascript. By default that of path.")
    ] = ""


class StackTool(ToolArguments, kw_only=True):
    """List the project's language and packages, with their installed versions."""


TOOLS: dict[str, type[ToolArguments]] = {
    "search": SearchTool,
    "read": ReadTool,
    "check": CheckTool,
    "stack": StackTool,
}
