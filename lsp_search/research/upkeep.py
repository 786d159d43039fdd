"""The commands that report on the tool and look after it."""

import asyncio
import platform
import tempfile
from datetime import UTC, datetime

from lsp_search import __version__
from lsp_search.common.failures import UsageError
from lsp_search.common.folders import cache_folder, make_private
from lsp_search.common.messages import Message, message
from lsp_search.ranking.ratings import save_rating
from lsp_search.render import document as d
from lsp_search.render import reports
from lsp_search.research import history as searches
from lsp_search.research import replies
from lsp_search.research.services import Answer, Command, Services
from lsp_search.semantic import model
from lsp_search.sources.base import Check
from lsp_search.sources.doctor import check_sources


async def stack(_services: Services, command: Command) -> Answer:
    fields = {
        "stack": replies.stack_items(command.stack, command.locale),
        "problems": [replies.text(problem, command.locale) for problem in command.stack.problems],
    }
    return Answer(fields=fields, document=reports.stack_document(command.stack))


async def index(services: Services, command: Command) -> Answer:
    settings = command.settings
    prepared = await model.prepare(settings, services.worker, command.progress) if settings.model else None
    report = await services.installed.index(
        command.stack, settings, everything=True, progress=command.progress
    )
    problems = [*([prepared] if isinstance(prepared, Message) else []), *report.problems]
    fields = {
        "packages": report.packages,
        "entries": report.entries,
        "problems": [replies.text(problem, command.locale) for problem in problems],
    }
    done = message(
        "Indexed {entries} entries. Packages: {packages}.",
        entries=f"{report.entries:,}",
        packages=report.packages,
    )
    return _said(fields, done, *problems)


async def history(services: Services, command: Command) -> Answer:
    if command.arguments.clear:
        await searches.forget(services.cache)
        return _said({"history": []}, message("History and cache cleared."))
    past = await searches.recall(services.cache)
    entries = [
        {
            "query": s.query,
            "sentQuery": s.sent_query,
            "at": f"{datetime.fromtimestamp(s.at, UTC):%Y-%m-%dT%H:%M:%SZ}",
        }
        for s in past
    ]
    document = reports.history_document([(s.sent_query or s.query, s.at) for s in past])
    return Answer(fields={"history": entries}, document=document)


async def rate_site(_services: Services, command: Command) -> Answer:
    host, rating = command.arguments.host, command.arguments.rating
    if not host or not rating:
        raise UsageError(message("Give a host, and a rating: high, medium, low or block."))
    host = await asyncio.to_thread(save_rating, host, rating)
    done = message("{host} is now rated {rating}.", host=host, rating=rating)
    return _said({"host": host, "rating": rating}, done)


async def doctor(services: Services, command: Command) -> Answer:
    checks = [
        *await asyncio.to_thread(_local_checks, command),
        *await check_sources(services.http, services.cache, command.settings, paid=command.arguments.paid),
    ]
    listed = [{"name": c.name, "ok": c.ok, "detail": replies.text(c.detail, command.locale)} for c in checks]
    return Answer(
        fields={"checks": listed},
        document=reports.doctor_document(checks),
        succeeded=all(check.ok is not False for check in checks),
    )


def _said(fields: replies.Json, *lines: Message) -> Answer:
    return Answer(fields=fields, document=[d.Paragraph([line]) for line in lines], brief=lines)


def _local_checks(command: Command) -> list[Check]:
    versions = message(
        "{version}, Python {python}, {system}",
        version=__version__,
        python=platform.python_version(),
        system=platform.system(),
    )
    settings = [Check("settings", False, problem) for problem in command.configuration.problems]
    names = ", ".join(f"{item.name} {item.version or ''}".strip() for item in command.stack.items[:8])
    on_disk = sum(package.location is not None for package in command.stack.packages)
    return [
        Check("lsp-search", True, versions),
        *(settings or [Check("settings", True, message("no problems"))]),
        _cache_check(),
        Check("stack", True if names else None, message("{names}", names=names or message("none found"))),
        *(Check("stack", False, problem) for problem in command.stack.problems),
        Check("installed", True if on_disk else None, message("packages on disk: {count}", count=on_disk)),
        *([_model_check(command)] if command.settings.model else []),
    ]


def _cache_check() -> Check:
    folder = cache_folder()
    try:
        with tempfile.TemporaryFile(dir=make_private(folder)) as probe:
            probe.write(b"\0")  # permissions do not tell that the disk is full
    except OSError:
        return Check(
            "cache", False, message("{folder} cannot be written, so nothing is kept.", folder=str(folder))
        )
    return Check("cache", True, message("in {folder}", folder=str(folder)))


def _model_check(command: Command) -> Check:
    if folder := model.available(command.settings):
        return Check("model", True, message("in {folder}", folder=folder))
    return Check("model", False, message("It is not here yet. Run index to get it."))
