"""The questions that the search of the installed docs is measured and fitted on."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from tests.support.needs import DATA, ROOT

# An environment with the packages of relevance/requirements.txt.
ENVIRONMENT = Path(os.environ.get("LSP_SEARCH_API_ENV", DATA / "api-env"))


class Case(NamedTuple):
    group: str
    number: int  # the same for one question with different buffers
    question: str
    buffer: str
    answers: list[str]  # none: nothing installed answers

    def is_answered_by(self, name):
        return any(name.startswith(a[:-1]) if a.endswith("*") else name == a for a in self.answers)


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
