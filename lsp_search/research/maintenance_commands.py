"""The commands that report on the tool and look after it."""

import asyncio
import platform
import tempfile

from lsp_search import __version__
from lsp_search.common.failures import UsageError
from lsp_search.common.folders import cache_folder, make_private
from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.ranking.ratings import load_ratings, save_rating
from lsp_search.render import document as d
from lsp_search.render import reports
from lsp_search.research import history as searches
from lsp_search.research import replies
from lsp_search.research.arguments import Arguments, DoctorArguments, HistoryArguments, RateSiteArguments
from lsp_search.research.services import Services
from lsp_search.research.use_case import Answer, Command, Reply
from lsp_search.semantic import download, model
from lsp_search.sources.base import Check
from lsp_search.sources.doctor import check_sources


async def stack(_services: Services, command: Command[Arguments]) -> Answer:
    found, locale = command.stack, command.edge.locale
    reply = replies.StackReply(replies.stack_entries(found, locale), replies.texts(found.problems, locale))
    return Answer(reply=reply, document=reports.stack_document(found))


async def index(services: Services, command: Command[Arguments]) -> Answer:
    """The model comes first, so that the sources can embed what they index."""
    no_model = await download.prepare(command.settings, services.http, services.worker, command.edge.progress)
    sources = services.local_sources(command.settings) or [services.installed]
    done = [await source.index(command.context) for source in sources]
    problems = [
        *([no_model] if no_model else []),
        *(problem for report in done for problem in report.problems),
    ]
    packages, entries = max(report.packages for report in done), sum(report.entries for report in done)
    reply = replies.IndexReply(packages, entries, replies.texts(problems, command.edge.locale))
    total = message(
        "Indexed {entries} entries. Packages: {packages}.", entries=f"{entries:,}", packages=packages
    )
    return _said(reply, total, *problems)


async def history(services: Services, command: Command[HistoryArguments]) -> Answer:
    if command.arguments.clear:
        await searches.forget(services.cache)
        return _said(replies.history_reply([]), message("History and cache cleared."))
    past = await searches.recall(services.cache)
    document = reports.history_document([(s.sent_query or s.query, s.at) for s in past])
    return Answer(reply=replies.history_reply(past), document=document)


async def rate_site(_services: Services, command: Command[RateSiteArguments]) -> Answer:
    host, rating = command.arguments.host, command.arguments.rating
    if not host or not rating:
        raise UsageError(message("Give a host, and a rating: high, medium, low, block or none."))
    host, previous = await asyncio.to_thread(save_rating, host, None if rating == "none" else rating)
    lines = [
        message("{host} has no rating of yours now.", host=host)
        if rating == "none"
        else message("{host} is now rated {rating}.", host=host, rating=rating)
    ]
    if command.settings.sites.get(host, rating) != rating:
        lines.append(message("But the sites setting also rates it, and that counts."))
    return _said(replies.RateSiteReply(host, rating, previous or "none"), *lines)


async def ratings(_services: Services, command: Command[Arguments]) -> Answer:
    rated = dict(sorted((await asyncio.to_thread(load_ratings) | command.settings.sites).items()))
    reply = replies.RatingsReply([replies.SiteRating(host, rating) for host, rating in rated.items()])
    return Answer(reply=reply, document=reports.ratings_document(rated))


async def doctor(services: Services, command: Command[DoctorArguments]) -> Answer:
    settings, arguments = command.settings, command.arguments
    checks = await asyncio.to_thread(_own_checks, command)
    for source in services.local_sources(settings):
        checks += await source.check(command.context)
    checks += await check_sources(services.caller, settings, paid=arguments.paid, fresh=arguments.fresh)
    return Answer(
        reply=replies.doctor_reply(checks, command.edge.locale),
        document=reports.doctor_document(checks),
        succeeded=all(check.ok is not False for check in checks),
    )


def _said(reply: Reply, *lines: Message) -> Answer:
    return Answer(reply=reply, document=[d.Paragraph([line]) for line in lines], brief=lines)


def _own_checks(command: Command[Arguments]) -> list[Check]:
    versions = message(
        "{version}, Python {python}, {system}",
        version=__version__,
        python=platform.python_version(),
        system=platform.system(),
    )
    settings = [Check("settings", False, problem) for problem in command.edge.configuration.problems]
    names = ", ".join(f"{item.name} {item.version or ''}".strip() for item in command.stack.items[:8])
    return [
        Check("lsp-search", True, versions),
        *(settings or [Check("settings", True, message("no problems"))]),
        _cache_check(),
        Check("stack", True if names else None, message("{names}", names=names or message("none found"))),
        *(Check("stack", False, problem) for problem in command.stack.problems),
        *([_model_check(command.settings)] if model.name_in(command.settings) else []),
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


def _model_check(settings: Settings) -> Check:
    if found := model.usable(settings):
        return Check("model", True, message("in {folder}", folder=found.folder))
    ok = False if model.is_named(settings) else None
    if not model.has_extra():
        return Check("model", ok, message("It needs the semantic extra. Results are ranked by words alone."))
    return Check("model", ok, message("It is not here yet. Run index to get it."))
