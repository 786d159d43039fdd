"""The command line's grammar. It imports nothing of the product, so that --help is instant."""

import argparse

from lsp_search import __version__

_EXAMPLES = """examples:
  lsp-search search "set a timeout for a request"
  lsp-search search --offline --file app/models.py "bulk upsert"
  pytest 2>&1 | lsp-search search --error -
  lsp-search summarize --url https://docs.python.org/3/library/asyncio-task.html cancel

exit status: 0 with results or a true "no matches", 1 when nothing could answer or check found a
problem, 2 on wrong usage"""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lsp-search",
        description="Search the web and your installed docs, for your project's stack and versions.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    _add_shared_options(parser)
    verbs = parser.add_subparsers(required=True, metavar="COMMAND")

    def verb(name: str, text: str, command_name: str | None = None) -> argparse.ArgumentParser:
        command = verbs.add_parser(name, help=text, description=text, argument_default=argparse.SUPPRESS)
        command.set_defaults(command=command_name or name)
        _add_shared_options(command)
        return command

    search = verb("search", "search for a question, an error or some code")
    _add_question(search)
    search.add_argument(
        "--details", action="store_true", help="show why words were added or removed, and every source"
    )
    _add_question(verb("rewrite", "show what a search would send, and send nothing"))

    fetch = verb("fetch", "read a page or a result as Markdown")
    fetch.add_argument("url", metavar="URL", help="an address, or the number of a result of the last search")
    fetch.add_argument("--query", help="start at the section that answers this")
    fetch.add_argument("--fresh", action="store_true", help="skip the cache")

    summarize = verb("summarize", "summarise a page, or the top results of a search")
    summarize.add_argument("query", nargs="*", metavar="QUERY", help="what to search for, or to focus on")
    summarize.add_argument("--url", help="the page to summarise")
    summarize.add_argument("--top-n", dest="topN", type=int, metavar="N", help="how many pages to draw on")
    _add_search_options(summarize)

    check = verb("check", "list what your code uses that the installed versions lack or deprecate")
    check.add_argument("checked", nargs="+", metavar="FILE", help="a Python, TypeScript or JavaScript file")

    index = verb("index", "get the manuals of this project's dependencies, and index all its docs")
    index.add_argument("--fresh", action="store_true", help="build everything again")
    verb("stack", "show the detected stack and its evidence")
    doctor = verb("doctor", "check the set-up, and each live source with a test query")
    doctor.add_argument("--paid", action="store_true", help="also spend one search on each source that bills")
    doctor.add_argument("--fresh", action="store_true", help="end every source's pause first")
    history = verb("history", "list past searches")
    history.add_argument("--clear", action="store_true", help="clear the history and the cache")
    rate = verb("rate-site", "boost, demote or block a site; none takes a rating back", "rateSite")
    rate.add_argument("host", metavar="HOST")
    rate.add_argument("rating", type=str.lower, choices=("high", "medium", "low", "block", "none"))
    verb("ratings", "list the sites that you have rated")
    serve = verb("serve", "run the language server on standard input and output")
    serve.add_argument("--stdio", action="store_true", help="accepted for editors that pass it")
    serve.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    verb("mcp", "serve coding agents over MCP, on standard input and output")
    return parser


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    """They are accepted before the command and after it."""
    group = parser.add_argument_group("context and output", argument_default=argparse.SUPPRESS)
    group.add_argument(
        "--file",
        action="append",
        metavar="F",
        help="a file that gives the stack; repeatable, the first counts most (default: this folder)",
    )
    group.add_argument(
        "--at", type=_place, metavar="LINE:COLUMN", help="the cursor in the first file, from 1"
    )
    group.add_argument("--config", metavar="F", help="a TOML settings file, over your own")
    group.add_argument("--offline", action="store_true", help="let nothing leave the machine")
    group.add_argument("--json", action="store_true", help="print the reply as JSON")


def _add_question(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="your question")
    parser.add_argument("--error", metavar="TEXT", help="an error, traceback or log; - reads standard input")
    parser.add_argument("--selection", metavar="TEXT", help="a piece of code; - reads standard input")
    parser.add_argument("-n", "--max-results", dest="maxResults", type=int, metavar="N", help="1 to 50")
    _add_search_options(parser)


def _add_search_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sources",
        action="extend",
        type=lambda names: [name.strip().lower() for name in names.split(",")],
        metavar="A,B",
        help="ask only these, such as installed,duckduckgo",
    )
    parser.add_argument("--raw", action="store_true", help="add no stack words to the query")
    parser.add_argument("--fresh", action="store_true", help="skip the cache")


def _place(text: str) -> tuple[int, int]:
    line, _, column = text.partition(":")
    if not (line.isdecimal() and column.isdecimal() and int(line) and int(column)):
        raise argparse.ArgumentTypeError("expected LINE:COLUMN, such as 12:5")
    return int(line) - 1, int(column) - 1
