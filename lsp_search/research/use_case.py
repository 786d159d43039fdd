"""What passes between an edge and a use case."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import TYPE_CHECKING, Generic, TypeVar

from msgspec import Struct

from lsp_search.common.config import Configuration
from lsp_search.common.messages import Locale, Message
from lsp_search.common.page import Page
from lsp_search.common.progress import Progress, silent
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.ranking.result import Label
from lsp_search.render.document import Document, SafeMarkdown
from lsp_search.research.arguments import Arguments
from lsp_search.sources.base import LocalContext
from lsp_search.sources.reply_timing import WaitPolicy

if TYPE_CHECKING:
    from lsp_search.installed.checks.problem import CodeProblem
    from lsp_search.ranking.findings import Findings, Stage

A = TypeVar("A", bound=Arguments, covariant=True)
T = TypeVar("T")


class Edge(Struct, frozen=True, kw_only=True):
    """Who runs a command: the language server, the shell or an agent."""

    id: str  # of this run
    configuration: Configuration
    locale: Locale
    policy: WaitPolicy
    progress: Progress = silent
    is_agent: bool = False


class Command(Struct, Generic[A], frozen=True):
    arguments: A
    edge: Edge
    settings: Settings  # with the arguments on top
    stack: Stack

    @property
    def context(self) -> LocalContext:
        return LocalContext(
            stack=self.stack, settings=self.settings, progress=self.edge.progress, fresh=self.arguments.fresh
        )


class Reply(Struct, rename="camel"):
    """A command's JSON reply, or a part of one."""


class OpenedPage(Struct, frozen=True):
    page: Page
    label: Label
    content: SafeMarkdown


class Answer(Struct, frozen=True, kw_only=True):
    reply: Reply  # the edges add the fields of the document
    document: Document
    panel: Document | None = None  # for a hover
    brief: Sequence[Message] = ()  # says all that the document does, so an editor shows this instead
    succeeded: bool = True
    findings: "Findings | None" = None  # of a search
    page: OpenedPage | None = None  # of a fetch
    problems: "Sequence[CodeProblem]" = ()  # of a check

    @property
    def stage(self) -> "Stage":
        return self.findings.stage if self.findings else "reply"


async def first(stream: AsyncGenerator[T]) -> T:
    """The reply, for those who do not stream. What is still running is ended."""
    async with aclosing(stream):
        return await anext(stream)
