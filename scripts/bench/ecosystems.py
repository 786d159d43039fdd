"""API finding in real npm, Cargo and Go packages, through the server, with the questions in ecosystems.toml.

FOLDER holds `npm/`, a project with react, zod, express and their @types installed, and @types/node; `cargo/`,
crates as `name-version` folders (Debian's /usr/share/cargo/registry); and `go/`, modules under their import
paths (Debian's /usr/share/gocode/src). Go's standard library is that of the `go` on PATH.
"""

import argparse
import os
import re
import shutil
import statistics
import time
import tomllib
from pathlib import Path

from scripts.bench.harness import scratch
from scripts.bench.report import figure
from tests.support.client import Client
from tests.support.needs import DATA

QUESTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
FOLDER = os.environ.get("LSP_SEARCH_PACKAGES", DATA / "ecosystems")
GO_VERSION = "v1.0.0"  # a source tree does not say which it is
# Express declares its types in a package that nobody imports by name, and its own JSDoc is in lower case.
SAME_API = re.compile(r"^express(?:-serve-static-core)?\.(\w)")
CHANGELOG = re.compile("› (?:Changelog|History)")  # its sections bear the name of the top module


def npm_project(folder, _home):
    return folder / "npm" / "main.ts", "typescript"


def cargo_project(folder, home):
    project, registry = home / "crate", home / "cargo" / "registry" / "src" / "index.crates.io-0"
    shutil.copytree(folder / "cargo", registry)
    crates = [re.fullmatch(r"(.+?)-(\d+\..+)", path.name).groups() for path in sorted(registry.iterdir())]
    source = "registry+https://github.com/rust-lang/crates.io-index"
    project.mkdir()
    (project / "Cargo.toml").write_text(
        '[package]\nname = "app"\n[dependencies]\n' + "".join(f'{name} = "{v}"\n' for name, v in crates)
    )
    (project / "Cargo.lock").write_text(
        "".join(f'[[package]]\nname = "{name}"\nversion = "{v}"\nsource = "{source}"\n' for name, v in crates)
    )
    return project / "main.rs", "rust"


def go_project(folder, home):
    project = home / "module"
    modules = [path.parent.relative_to(folder / "go").as_posix() for path in (folder / "go").rglob("go.mod")]
    for module in modules:
        shutil.copytree(folder / "go" / module, home / "modules" / f"{module}@{GO_VERSION}")
    project.mkdir()
    (project / "go.mod").write_text("module app\n" + "".join(f"require {m} {GO_VERSION}\n" for m in modules))
    return project / "main.go", "go"


def api_of(symbol):
    return SAME_API.sub(lambda found: "express." + found[1].upper(), (symbol or "").partition(" › ")[0])


def ask(client, path, language, topics):
    """Each question with the rank of its first right answer (0 if none), and what was found."""
    for topic in topics.values():
        uri = client.open(path, topic["buffer"] + "\n", language)
        client.command("index", uri=uri)
        for question, answers in topic["questions"].items():
            reply = client.command("search", query=question, uri=uri, maxResults=10)
            symbols = [result["symbol"] or result["title"] for result in reply["results"]]
            right = set(map(api_of, answers))
            is_right = [api_of(symbol) in right and not CHANGELOG.search(symbol) for symbol in symbols]
            yield question, is_right.index(True) + 1 if any(is_right) else 0, symbols
        client.close_buffer(uri)


def report(label, ranks):
    figure(f"{label}: hit@5 of {len(ranks)}", statistics.mean(0 < rank <= 5 for rank in ranks))
    figure(f"{label}: MRR@10", statistics.mean(1 / rank if rank else 0 for rank in ranks))


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(FOLDER))
    parser.add_argument("--misses", action="store_true", help="list those that are not held back")
    options = parser.parse_args(arguments)
    if not options.folder.is_dir():
        print(f"skipped: no packages in {options.folder}")
        return
    tuning, held_back = [], []
    for ecosystem, project in {"npm": npm_project, "cargo": cargo_project, "go": go_project}.items():
        with scratch() as home:
            path, language = project(options.folder.resolve(), home)
            environment = {"CARGO_HOME": str(home / "cargo"), "GOMODCACHE": str(home / "modules")}
            with Client(home, {"offline": True, "sources": ["installed"]}, environment=environment) as client:
                started = time.perf_counter()
                client.command("index", uri=client.open(path, "", language))
                figure(f"{ecosystem}: cold index", time.perf_counter() - started, "s")
                client.close_buffer(path.as_uri())
                answered = list(ask(client, path, language, QUESTIONS[ecosystem]))
        ranks = [rank for _, rank, _ in answered]
        report(ecosystem, ranks)
        tuning += ranks[::2]
        held_back += ranks[1::2]
        for question, rank, symbols in answered[::2] if options.misses else ():
            if not 0 < rank <= 5:
                print(f"    {question!r} (rank {rank or '-'}): {' | '.join(symbols[:5])}")
    report("all, those open to tuning", tuning)
    report("all, those held back", held_back)


if __name__ == "__main__":
    main(None)
