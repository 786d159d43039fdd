"""Runs one command from the shell."""

import asyncio
import gc
import io
import json
import os
import sys
from pathlib import Path
from typing import Any

from lsp_search.cli.terminal import StatusLine, Terminal
from lsp_search.common import config
from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure, UsageError
from lsp_search.common.folders import config_file
from lsp_search.common.logs import start_logging
from lsp_search.common.messages import Locale, Message, locale_for, message
from lsp_search.common.settings import Settings
from lsp_search.context.session import Session
from lsp_search.context.stack import Stack
from lsp_search.render.markdown import Markdown
from lsp_search.research.arguments import MAX_TEXT_CHARACTERS, parse_arguments
from lsp_search.research.commands import document_uri, new_id, use_case
from lsp_search.research.services import Answer, Command, Services

_INTERRUPTED = 130


def run(options: dict[str, Any], chosen_config: Path | None) -> int:
    """Return the exit status. What is left of `options` once ours are taken are the command's arguments."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8-sig" if stream is sys.stdin else "utf-8", errors="replace")
    name = options.pop("verb").replace("-s", "S")
    as_json = options.pop("json", False)
    configuration = config.load(config_file(), chosen_config, {"offline": options.pop("offline", None)})
    start_logging(configuration.settings.secrets)
    shell_language = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG")
    locale = configuration.settings.locale or locale_for(shell_language)
    for problem in configuration.problems:
        _complain(problem, locale)
    try:
        command = _command(options, configuration, locale)
        answer = asyncio.run(_answer(name, command))
        if as_json:
            reply = Markdown(answer.document, locale).reply(answer.fields, document_uri(name, command.id))
            _print(json.dumps(reply, ensure_ascii=False, indent=2))
        else:
            _print(Terminal(sys.stdout, locale).text(answer.document))
    except Failure as failure:
        _complain(failure.reason, locale)
        return 2 if isinstance(failure, UsageError) else 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0 if answer.succeeded else 1


def _command(options: dict[str, Any], configuration: config.Configuration, locale: Locale) -> Command:
    files, position = [Path(file).absolute() for file in options.pop("file", ())], options.pop("at", None)
    if position and not files:
        raise UsageError(message("--at needs a --file."))
    words = options.pop("query", None)
    options["query"] = " ".join(words) if isinstance(words, list) and words else None
    for name in ("query", "error", "selection"):
        if options.get(name) == "-" and name != "query":
            options[name] = sys.stdin.read(MAX_TEXT_CHARACTERS + 1)
        elif options.get(name):  # in an ASCII locale, Python leaves the other bytes of an argument undecoded
            options[name] = options[name].encode(errors="surrogateescape").decode(errors="replace")
    arguments = parse_arguments(options)
    settings = arguments.over(configuration.settings, locale)
    return Command(
        id=new_id(),
        arguments=arguments,
        configuration=configuration,
        settings=settings,
        stack=_stack(files, position, settings),
        is_last_chance=True,
    )


def _stack(files: list[Path], position: tuple[int, int] | None, settings: Settings) -> Stack:
    session = Session()
    for file in reversed(files):
        try:
            if not file.is_dir():
                file.open("rb").close()  # a file that the user named must not be skipped quietly
                session.open_file(file)
        except OSError as error:
            cause = error.strerror or ""
            raise UsageError(
                message("{file} cannot be read: {cause}.", file=str(file), cause=cause)
            ) from None
    current = files[0] if files else Path.cwd()
    return session.stack(str(current), current, position, settings)


async def _answer(name: str, command: Command) -> Answer:
    carry_out = use_case(name)
    gc.freeze()
    gc.enable()
    services = Services()
    with StatusLine(sys.stderr, command.locale) as command.progress:
        try:
            return await carry_out(services, command)
        finally:
            await services.close()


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
