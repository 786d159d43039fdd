"""The command `check`."""

from lsp_search.render import reports
from lsp_search.research import replies
from lsp_search.research.arguments import CheckArguments
from lsp_search.research.services import Services
from lsp_search.research.use_case import Answer, Command


async def check(services: Services, command: Command[CheckArguments]) -> Answer:
    """It waits for the index however long that takes, because "no problems" must be true."""
    arguments = command.arguments
    language = arguments.language or command.stack.language
    problems = await services.check_code(arguments.code, language, command.context, wait_s=None, strict=True)
    locale, notices = command.edge.locale, command.stack.problems
    entries = [replies.problem_entry(problem, locale) for problem in problems]
    return Answer(
        reply=replies.CheckReply(entries, replies.texts(notices, locale)),
        document=[*reports.check_document(problems), *reports.notices(notices)],
        problems=problems,
        succeeded=not problems,
    )
