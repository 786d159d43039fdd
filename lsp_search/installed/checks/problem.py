"""What the code check reports."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from lsp_search.common.messages import Message, message

MAX_REMARKS = 5


class CodeProblem(Struct, frozen=True, kw_only=True):
    line: int  # from 0
    kind: Literal["lacks", "deprecates"]
    name: str  # as the user would know it: `pandas.Panel`, `DataFrame.append`
    keyword: str | None = None  # if it is only this keyword of `name`
    is_option: bool = False  # the keyword is a key of an object that is passed
    package: str
    version: str | None
    replacement: str | None = None  # as the docs give it
    is_sure: bool = True  # if not, its module can make up names, and it counts only if the manual agrees

    @property
    def message(self) -> Message:
        argument = f"{{ {self.keyword} }}" if self.is_option else f"{self.keyword}=…"
        name = f"{self.name}({argument})" if self.keyword else self.name
        release = f"{self.package} {'.'.join((self.version or '').split('.')[:2])}".strip()
        if self.kind == "lacks":
            problem = message("{name} is not in your {release}", name=name, release=release)
        else:
            problem = message("{name} is deprecated in your {release}", name=name, release=release)
        if self.replacement:
            return message("{problem}; use {replacement}", problem=problem, replacement=self.replacement)
        return problem


def remarks(problems: Iterable[CodeProblem]) -> list[Message]:
    """What to say under an example from the web: its first problems, each once."""
    return list({(each.name, each.keyword): each.message for each in problems}.values())[:MAX_REMARKS]
