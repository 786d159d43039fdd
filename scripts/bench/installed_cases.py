"""The questions that the search of the installed docs is measured and fitted on."""

import json
import os
import re
import runpy
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.support.needs import DATA, ROOT

# An environment with the packages of relevance/requirements.txt.
ENVIRONMENT = Path(os.environ.get("LSP_SEARCH_API_ENV", ROOT / ".tools" / "api"))
TOPICS = tomllib.loads(Path(__file__).with_name("ecosystems.toml").read_text(encoding="utf-8"))
# Express declares its types in a package that nobody imports by name, and its own JSDoc is in lower case.
_EXPRESS = re.compile(r"^express(?:-serve-static-core)?\.(\w)")
_CHANGELOG = re.compile("› (?:Changelog|History)")  # its sections bear the name of the top module


class Case(NamedTuple):
    group: str
    number: int  # the same for one question with different buffers
    question: str
    buffer: str
    answers: list[str]  # none: nothing installed answers
    library: str = ""
    passage_test: Callable[[str], bool] | None = None  # for a question that is labelled by text, not by name

    def is_answered_by(self, name):
        if self.library and not _CHANGELOG.search(name):  # a section of an answer's docs counts
            name = _same_api(name.partition(" › ")[0])
        answers = map(_same_api, self.answers)
        return any(name.startswith(a[:-1]) if a.endswith("*") else name == a for a in answers)


def _same_api(name):
    return _EXPRESS.sub(lambda found: "express." + found[1].upper(), name)


def api_finding():
    lines = (DATA / "relevance" / "api-finding.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        Case(group, number, case["query"], case[buffer], case["relevant"] + case["aliases"])
        for group, buffer in {"imported": "buffer", "not imported": "buffer_unrelated"}.items()
        for number, case in enumerate(map(json.loads, lines))
    ]


def own_environment():
    """To be asked in a file of this project."""
    lines = (ROOT / "scripts" / "bench" / "installed_questions.tsv").read_text(encoding="utf-8").splitlines()
    rows = [[*line.split("\t"), "", ""][:3] for line in lines if not line.startswith("#")]
    return [
        Case(
            "own" if answers else "off topic",
            number,
            question,
            f"import os\nimport {module}\n" if module else "",
            answers.split(",") if answers else [],
        )
        for number, (question, module, answers) in enumerate(rows)
    ]


def questions_on(project):
    """Those with an odd number are held back from fitting."""
    rows = [
        (question, topic["buffer"] + "\n", answers, library)
        for library, topic in TOPICS[project].items()
        for question, answers in topic["questions"].items()
    ]
    return [Case(project, number, *row) for number, row in enumerate(rows)]


def questions_for_manuals(language):
    rows = map(json.loads, (DATA / "guides" / "questions.jsonl").read_text(encoding="utf-8").splitlines())
    answers = runpy.run_path(str(DATA / "guides" / "score.py"))["answers"]
    return [
        Case("manuals", number, row["question"], row["buffer"], [], passage_test=partial(answers, row=row))
        for number, row in enumerate(rows)
        if (row["language"] == "python") == (language == "python") and language in ("python", "typescript")
    ]


def naming_the_library(cases):
    """The same questions with the library's name in front, if it is a library that they are about."""
    return [
        case._replace(group=f"{case.group}, named", question=f"{case.library} {case.question}")
        for case in cases
        if case.library not in ("node", "javascript", "std", "http", "errgroup")
    ]
