"""How fast the stack is worked out: after an edit, from large lockfiles, warm, and in a fresh process.

The projects are generated. Each figure is the time on the clock, with the processor's time beside it.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from lsprotocol import types

from lsp_search.server.buffers import Buffers
from scripts.bench.report import figure, p95
from tests.context.workspace import Workspace, distribution, node_package, venv
from tests.support.home import isolated_environment
from tests.support.needs import ROOT

# A file's head, the block that is repeated, and a line that is typed into a block after the marked one.
SOURCES = {
    "a.py": (
        "import asyncio\nimport httpx\n",
        "class Shop#:\n    def total#(self, items, rate=2):\n        client = httpx.Client()\n"
        "        if not items:\n            return None\n        for item in items:\n"
        "            client.get(item.url, timeout=rate * #)\n        return asyncio.sleep(#)\n\n\n",
        "        reply = client.post(url, json={'a': 1})",
    ),
    "a.ts": (
        "import axios from 'axios'\n",
        "export class Shop# {\n  total#(items: Item[], rate = 2) {\n    const client = axios.create()\n"
        "    for (const item of items) {\n      client.get(item.url, { timeout: rate * # })\n    }\n"
        "    return items.length + #\n  }\n}\n\n",
        "    const reply = client.post(url, { a: 1 })",
    ),
    "a.rs": (
        "use reqwest::Client;\n",
        "impl Shop# {\n    fn total#(items: &[Item], rate: u32) -> u32 {\n"
        "        let client = Client::new();\n"
        "        for item in items {\n            client.get(&item.url).timeout(rate * #);\n        }\n"
        "        rate + #\n    }\n}\n\n",
        "        let reply = client.post(url).json(&body);",
    ),
    "a.go": (
        'package shop\nimport "net/http"\n',
        "func Total#(items []Item, rate int) int {\n\t// Adds them up.\n\tclient := http.Client{}\n"
        "\tfor _, item := range items {\n\t\tclient.Get(item.URL)\n\t\trate += #\n\t}\n\treturn rate\n}\n\n",
        "\treply, err := client.Post(url, kind, body)",
    ),
}
HASH = "0123456789abcdef" * 4
WHEEL = (
    f'    {{ url = "https://files.example/p#-1.0-py3-none-any.whl", hash = "sha256:{HASH}", size = 1 }},\n'
)
# A lockfile's source file, manifest, head, entry and end.
LOCKFILES = {
    "uv.lock": (
        "a.py", {"pyproject.toml": ""}, "version = 1\n",
        '\n[[package]]\nname = "p#"\nversion = "1.0.#"\nsource = { registry = "https://pypi.org/simple" }\n'
        f"wheels = [\n{WHEEL * 4}]\n", "",
    ),
    "Cargo.lock": (
        "a.rs", {"Cargo.toml": ""}, "version = 4\n",
        '\n[[package]]\nname = "p#"\nversion = "1.0.#"\n'
        f'source = "registry+https://github.com/rust-lang/crates.io-index"\nchecksum = "{HASH}"\n'
        'dependencies = [\n "p1",\n "p2",\n "p3",\n]\n', "",
    ),
    "package-lock.json": (
        "a.js", {"package.json": {}}, '{"packages": {\n',
        '    "node_modules/p#": {\n      "version": "1.0.#",\n'
        '      "resolved": "https://registry.npmjs.org/p#/-/p#-1.0.#.tgz",\n'
        f'      "integrity": "sha512-{HASH}==",\n'
        '      "dependencies": {\n        "p1": "^1.0.0"\n      }\n    },\n',
        '"": {}}}',
    ),
    "pnpm-lock.yaml": (
        "a.js", {"package.json": {}}, "lockfileVersion: '9.0'\n\npackages:\n",
        f"\n  p#@1.0.#:\n    resolution: {{integrity: sha512-{HASH}==}}\n    engines: {{node: '>=18'}}\n"
        "    peerDependencies:\n      p1: ^1.0.0\n      p2: ^1.0.0\n", "",
    ),
    "yarn.lock": (
        "a.js", {"package.json": {}}, "",
        '\np#@^1.0.0:\n  version "1.0.#"\n  resolved "https://registry.yarnpkg.com/p#/-/p#-1.0.#.tgz"\n'
        f'  integrity sha512-{HASH}==\n  dependencies:\n    p1 "^1.0.0"\n', "",
    ),
}  # fmt: skip
FRESH_PROCESS = """
import sys, time
from pathlib import Path
from lsp_search.common.settings import Settings
started = time.perf_counter(), time.process_time()
from lsp_search.context.session import Session
Session().stack(None, Path(sys.argv[1]), None, Settings())
print([(time.perf_counter() - started[0]) * 1000, (time.process_time() - started[1]) * 1000])
"""


def timed(function, *arguments):
    started = time.perf_counter(), time.thread_time()
    function(*arguments)
    return (time.perf_counter() - started[0]) * 1000, (time.thread_time() - started[1]) * 1000


def report(name, samples, summary=statistics.median, **target):
    clock, processor = (summary(column) for column in zip(*samples, strict=True))
    figure(f"{name} (CPU {processor:.1f})", clock, "ms", **target)


def typing(workspace, name, lines):
    """Types a line, key by key, at three places. Most of the states in between do not parse."""
    head, block, typed = SOURCES[name]
    text = (head + "".join(block.replace("#", str(n)) for n in range(lines // 10))).split("\n")
    session, settings = workspace.session, workspace.settings
    workspace.open(name, "\n".join(text))
    first = timed(workspace.stack, name)

    def edit(changed, position):
        session.change(name, lambda text=changed: text)
        session.stack(name, None, position, settings)

    edits, hovers = [], []
    for share in (0.1, 0.5, 0.9):
        line = head.count("\n") + int(lines * share) + 3
        for length in range(len(typed) + 1):
            edits.append(timed(edit, "\n".join([*text[:line], typed[:length], *text[line:]]), (line, length)))
        position = line, typed.index("client.") + 8
        assert session.subject_at(name, position, settings)
        hovers += [timed(session.subject_at, name, position, settings) for _ in range(20)]
    session.close(name)
    target = {"at_most": 5} if lines <= 10_000 else {}
    report(f"{name}, {lines:,} lines: first stack", [first])
    report(f"{name}, {lines:,} lines: stack after an edit, median", edits, **target)
    report(f"{name}, {lines:,} lines: stack after an edit, p95", edits, p95, **target)
    report(f"{name}, {lines:,} lines: name under the cursor", hovers)


def lockfile(workspace, name, megabytes):
    source, manifest, head, entry, end = LOCKFILES[name]
    count = megabytes * 10**6 // len(entry.replace("#", "10000"))
    workspace.write(manifest)
    (workspace.root / name).write_text(head + "".join(entry.replace("#", str(n)) for n in range(count)) + end)
    samples, pauses = [], [0.0]
    reader = threading.Thread(target=lambda: samples.append(timed(workspace.stack, source, "")))
    reader.start()
    while reader.is_alive():
        pauses.append(timed(time.sleep, 0.001)[0])
    assert len(workspace.stack(source).packages) == count + 1
    report(f"{megabytes} MB {name}, {count:,} packages: once", samples, at_most=1000)
    if megabytes == 10:
        figure("    longest pause of another thread meanwhile", max(pauses), "ms")
        report("    each time after that", [timed(workspace.stack, source) for _ in range(20)])


def installed(workspace, count):
    names = [f"package{n}" for n in range(count)]
    workspace.write(venv(".venv") | {"a.py": "import package1", "a.ts": "import 'package1'"})
    workspace.write({"requirements.txt": "\n".join(names[:50])})
    workspace.write({"package.json": {"dependencies": dict.fromkeys(names[:50], "*")}})
    for name in names:
        workspace.write(distribution(".venv", name, "1.0", *(f"{name}/m{n}.py" for n in range(50))))
        workspace.write(node_package(".", name, "1.0.0", description="x" * 1500))
    environment = isolated_environment(workspace.root)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    for source in ("a.py", "a.ts"):
        command = [sys.executable, "-c", FRESH_PROCESS, workspace.root / source]
        runs = [json.loads(subprocess.check_output(command, cwd=ROOT, env=environment)) for _ in range(5)]
        report(f"{source}, {count:,} installed: fresh process, with imports", runs)
        workspace.open(source, (workspace.root / source).read_text())
        report(f"{source}, {count:,} installed: warm", [timed(workspace.stack, source) for _ in range(50)])


def formatted(workspace, lines):
    """One didChange with an edit on every line, from the bottom up as a formatter sends them."""
    uri = (workspace.root / "a.py").as_uri()
    document = types.VersionedTextDocumentIdentifier(uri=uri, version=2)

    def cost(count, inserted):
        buffers = Buffers({}, "utf-16", workspace.session)
        buffers.put_text_document(types.TextDocumentItem(uri, "python", 1, "total=price*rate\n" * count))
        spans = (types.Range(types.Position(n, 0), types.Position(n, 0)) for n in reversed(range(count)))
        edits = [types.TextDocumentContentChangePartial(range=span, text=inserted) for span in spans]
        return timed(lambda: [buffers.update_text_document(document, edit) for edit in edits])[1]

    for name, inserted in (("within a line", " "), ("that add a line", "\n")):
        few, many = (min(cost(count, inserted) for _ in range(5)) for count in (lines, lines * 10))
        title = f"{lines * 10:,} edits {name} ({many:.0f} ms of CPU), times {lines:,} in a tenth of the file"
        figure(title, many / few, "x", at_most=12)


def main():
    cases = [
        *((typing, name, 10_000) for name in SOURCES),
        (typing, "a.py", 1000),
        (formatted, 1000),
        *((lockfile, name, size) for name in LOCKFILES for size in (1, 10)),
        *((installed, count) for count in (200, 2000)),
    ]
    for measure, *arguments in cases:
        if measure.__name__ in (sys.argv[1:] or [measure.__name__]):
            with tempfile.TemporaryDirectory() as folder:
                measure(Workspace(Path(folder)), *arguments)


if __name__ == "__main__":
    main()
