"""Runs one command from the shell."""

import asyncio
import io
import json
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from lsp_search.cli import last_search
from lsp_search.cli.terminal import StatusLine, Terminal
from lsp_search.common import config
from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure, UsageError
from lsp_search.common.folders import absolute, config_file
from lsp_search.common.lazy import lazy
from lsp_search.common.links import WEB
from lsp_search.common.logs import start_logging
from lsp_search.common.messages import Message, message, shell_locale
from lsp_search.common.settings import Settings
from lsp_search.context.session import Session
from lsp_search.context.stack import Stack
from lsp_search.render.document import Notice
from lsp_search.render.markdown import Markdown
from lsp_search.render.reports import check_document
from lsp_search.research import replies
from lsp_search.research.arguments import MAX_TEXT_CHARACTERS
from lsp_search.research.commands import answers, arguments_of, document_uri, new_id
from lsp_search.research.file_stack import stack_of_files, unreadable
from lsp_search.research.services import Services
from lsp_search.research.use_case import Answer, Edge, first
from lsp_search.sources.reply_timing import WaitPolicy

if TYPE_CHECKING:
    import chardet
else:
    chardet = lazy("chardet")

_INTERRUPTED = 130
_POLICY = WaitPolicy(waits_for_local=True, exits=True)


def run(options: dict[str, Any], chosen_config: Path | None) -> int:
    """Return the exit status. What is left of `options` once ours are taken are the command's arguments."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    name, as_json, details = options.pop("command"), options.pop("json", False), options.pop("details", False)
    configuration = config.load(config_file(), chosen_config, {"offline": options.pop("offline", None)})
    start_logging(configuration.settings.secrets)
    locale = configuration.settings.locale or shell_locale()
    for problem in configuration.problems:
        _complain(problem, locale)
    try:
        with StatusLine(sys.stderr, locale) as progress:
            edge = Edge(
                id=new_id(), configuration=configuration, locale=locale, policy=_POLICY, progress=progress
            )
            answer = asyncio.run(_answer(name, options, edge))
        if as_json:
            reply = Markdown(answer.document, locale).reply(
                to_builtins(answer.reply), document_uri(name, edge.id)
            )
            _print(json.dumps(reply, ensure_ascii=False, indent=2))
        else:
            _print(Terminal(sys.stdout, locale, details=details).text(answer.document))
    except Failure as failure:
        _complain(failure.reason, locale)
        return 2 if isinstance(failure, UsageError) else 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0 if answer.succeeded else 1


async def _answer(name: str, options: dict[str, Any], edge: Edge) -> Answer:
    files, position = [absolute(Path(file)) for file in options.pop("file", ())], options.pop("at", None)
    if position and not files:
        raise UsageError(message("--at needs a --file."))
    if name == "summarize" and "url" not in options and " ".join(options.get("query", ())).startswith(WEB):
        options["url"], *options["query"] = " ".join(options["query"]).split()  # as in the editors
    _read_texts(options)
    services = Services()
    try:
        if name == "check":
            return await _check(services, options["checked"], edge)
        if (url := options.get("url") or "").isdecimal() and len(url) < 4:
            options["url"], question = await last_search.result(services.cache, int(url))
            options.setdefault("query", question)
        find_stack = partial(_stack, files, position)
        answer = await first(answers(services, name, arguments_of(name, options), edge, find_stack))
        if answer.findings:
            await last_search.remember(services.cache, answer.findings)
        return answer
    finally:
        await services.close()


async def _check(services: Services, files: list[str], edge: Edge) -> Answer:
    """Each file is checked against its own project."""
    reply, document = replies.CheckReply([], []), []
    for file in files:
        path = absolute(Path(file))
        try:
            arguments = arguments_of("check", {"code": _text_of(path.read_bytes())})
            answer = await first(answers(services, "check", arguments, edge, partial(_stack, [path], None)))
        except OSError as error:
            raise unreadable(path, error) from None
        except Failure as failure:
            raise UsageError(message("{source}: {reason}", source=file, reason=failure.reason)) from None
        reply.problems += [replies.problem_entry(problem, edge.locale, file) for problem in answer.problems]
        document += check_document(answer.problems, file) if answer.problems else []
        assert isinstance(answer.reply, replies.CheckReply)
        reply.notices += [notice for notice in answer.reply.notices if notice not in reply.notices]
    document = [*(document or check_document([])), *(Notice([notice]) for notice in reply.notices)]
    return Answer(reply=reply, document=document, succeeded=not reply.problems)


def _read_texts(options: dict[str, Any]) -> None:
    if words := options.pop("query", None):
        options["query"] = " ".join(words) if isinstance(words, list) else words
    for name in ("query", "error", "selection"):
        if options.get(name) == "-" and name != "query":
            options[name] = _text_of(sys.stdin.buffer.read(4 * MAX_TEXT_CHARACTERS + 1))
        elif options.get(name):  # in an ASCII locale, Python leaves the other bytes of an argument undecoded
            options[name] = options[name].encode(errors="surrogateescape").decode(errors="replace")


def _text_of(data: bytes) -> str:
    """Logs are also saved as UTF-16 and in Windows' code pages."""
    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=len(data) or 1
    )
    return data.decode(found["encoding"] or "utf-8", errors="replace")


async def _stack(
    files: list[Path], position: tuple[int, int] | None, settings: Settings, question: str
) -> Stack:
    return stack_of_files(Session(), files or [absolute(Path())], position, settings, question)


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the final flush fails too
        if not isinstance(error, BrokenPipeError):  # `| head`
            cause = error.strerror or ""
            raise Failure(message("The output cannot be written: {cause}.", cause=cause)) from None


def _complain(problem: Message, locale: str) -> None:
    print(f"lsp-search: {one_line(problem.translate(locale))}", file=sys.stderr)
