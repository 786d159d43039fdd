"""Indexing the same folders of docs, and searching them from the shell, beside @tobilu/qmd.

Both go by words alone, since qmd's own models are another download. It needs Node 22 or later on PATH.
"""

import json
import os
import subprocess
import tarfile
from pathlib import Path
from statistics import median

from scripts.bench.guides_corpus import GUIDES, rows
from scripts.bench.harness import ms, scratch
from scripts.bench.report import figure
from tests.support.client import run_cli
from tests.support.home import isolated_environment
from tests.support.needs import ROOT

QMD = Path(os.environ.get("LSP_SEARCH_QMD", ROOT / ".tools" / "qmd"))
FOLDERS = {
    "celery": ("pypi/celery-*", "docs"),
    "django": ("pypi/django-*", "docs"),
    "flask": ("pypi/flask-*", "docs"),
    "pydantic": ("github/pydantic/pydantic/*", "docs"),
    "react": ("github/reactjs/react.dev/*", "src/content"),
    "vite": ("github/vitejs/vite/*", "docs"),
}
QUESTIONS = 20


def has_node():
    try:
        version = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout
    except OSError:
        return False
    return int(version.lstrip("v").partition(".")[0]) >= 22


def unpack(home):
    folders = {}
    for name, (pattern, docs) in FOLDERS.items():
        with tarfile.open(next(GUIDES.glob(pattern))) as archive:
            archive.extractall(home / name, filter="data")
        folders[name] = str(next((home / name).iterdir()) / docs)
    return folders


def compare(home):
    folders, project = unpack(home), home / "project"
    project.mkdir()

    def qmd(*arguments):
        program = QMD / "node_modules" / ".bin" / "qmd"
        environment = isolated_environment(home)
        subprocess.run([program, *arguments], env=environment, cwd=project, check=True, capture_output=True)

    def ours(*arguments):
        settings = {"guides": folders, "sources": "guides", "offline": True}
        done = run_cli(home, *arguments, "--json", settings=settings, cwd=project)
        return json.loads(done.stdout)

    theirs = sum(
        ms(
            lambda name=name: qmd(
                "collection", "add", folders[name], "--name", name, "--mask", "**/*.{md,rst,txt}"
            )
        )
        for name in folders
    )
    own = ms(lambda: ours("index"))
    figure("qmd indexes six manuals", theirs / 1000, "s")
    figure("we index them", own / 1000, "s")
    figure("indexing / qmd", own / theirs, at_most=0.5)

    asked = [row for row in rows() if row["library"] in folders and row["answer"]]
    theirs, own = [], []
    for row in asked[:: len(asked) // QUESTIONS]:
        theirs.append(ms(lambda row=row: qmd("search", row["question"], "-c", row["library"], "--json")))
        own.append(ms(lambda row=row: ours("search", f"{row['library']} {row['question']}")))
    figure("qmd searches from the shell, median", median(theirs), "ms")
    figure("we search from the shell, median", median(own), "ms")
    figure("searching / qmd", median(own) / median(theirs), at_most=0.5)


def main():
    if not (GUIDES.is_dir() and has_node()):
        print("skipped: set LSP_SEARCH_DATA, and put Node 22 on PATH")
        return
    if not (QMD / "node_modules").is_dir():
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", QMD, "@tobilu/qmd@2.8.3"]
        subprocess.run(install, check=True)
    with scratch() as home:
        compare(home)


if __name__ == "__main__":
    main()
