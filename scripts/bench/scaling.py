"""Every feature over LSP and from the shell, cold and warm, on usual inputs and on ten times those."""

import itertools

from scripts.bench.harness import echoing_engine, median_ms, megabytes, ms, scratch
from tests.support.client import PLUGIN, Client, run_cli
from tests.support.loopback import Reply
from tests.support.project import APP, article, make_project

FUNCTION = (
    'def pour_{0}(cup):\n    """Pour tea number {0} into a warm cup."""\n    return cup.fill({0})\n\n\n'
)
LOCKED = '\n[[package]]\nname = "leaf{0}"\nversion = "1.0.{0}"\nsource = {{ path = "leaves/{0}" }}\n'
FRAME = '  File "/home/me/cafe/app.py", line {0}, in pour_{0}\n    return cup.fill({0})\n'
PARAGRAPH = (
    "Kettle number {0} heats water to {0} degrees, and then <a href='/k/{0}'>keeps it warm</a> for tea."
)


def repeated(template, count):
    return "".join(map(template.format, range(count)))


class Inputs:
    """Usual: 1,000 lines, 8 open files, 200 locked and 20 installed packages, 10 results, a 100 KB page."""

    def __init__(self, folder, scale, web):
        self.app = make_project(folder)
        self.text = APP + repeated(FUNCTION, 200 * scale)
        self.app.write_text(self.text)
        self.others = [folder / f"module{n}.py" for n in range(8 * scale)]
        with (folder / "uv.lock").open("a") as lockfile:
            lockfile.write(repeated(LOCKED, 200 * scale))
        packages = next(folder.glob(".venv/lib/*/site-packages"))
        for n in range(20 * scale):
            (packages / f"leaf{n}.py").write_text(repeated(FUNCTION, 100))
            (info := packages / f"leaf{n}-1.0.{n}.dist-info").mkdir()
            (info / "METADATA").write_text(f"Name: leaf{n}\nVersion: 1.0.{n}\n")
            (info / "RECORD").write_text(f"leaf{n}.py,,\n")
        self.error = f"Traceback (most recent call last):\n{repeated(FRAME, 40 * scale)}ValueError: too hot"
        self.url = f"{web.url}/page"
        web.routes["/page"] = Reply(article("Kettles", *map(PARAGRAPH.format, range(1000 * scale))))


def over_lsp(home, inputs, settings):
    questions = (f"pour tea into cup {n}" for n in itertools.count())
    with Client(home, settings, capabilities=PLUGIN) as client:
        for other in inputs.others:
            client.open(other, APP + repeated(FUNCTION, 40))
        uri = client.open(inputs.app, inputs.text)

        def command(name, **arguments):
            return lambda: client.command(name, uri=uri, **arguments)

        def edit_and_hover():
            client.edit(uri, (500, 0), (500, 0), "\n")
            client.hover(uri, 2, 8)

        features = {
            "hover": lambda: client.hover(uri, 2, 8),
            "stack": command("stack"),
            "edit, then hover": edit_and_hover,
            "code action": lambda: client.actions(uri, (7, 19)),
            "rewrite an error": command("rewrite", error=inputs.error),
            "index": command("index"),
            "search": lambda: command("search", query=next(questions))(),
            "fetch": command("fetch", url=inputs.url, fresh=True),
            "summarize": command("summarize", url=inputs.url),
            "history": command("history"),
            "rateSite": command("rateSite", host="spam.example", rating="low"),
            "doctor": command("doctor"),
        }
        times = {f"LSP: {name}": (ms(work), median_ms(work, 5)) for name, work in features.items()}
        return times | {"LSP: memory afterwards, MB": (megabytes(client),) * 2}


def from_the_shell(home, inputs, settings):
    def command(*arguments):
        return lambda: run_cli(
            home, *arguments, "--file", inputs.app, settings=settings, stdin=inputs.error
        ).check_returncode()

    features = {
        "stack": command("stack"),
        "rewrite an error": command("rewrite", "--error", "-"),
        "index": command("index"),
        "search": command("search", "pour tea into a cup"),
        "fetch": command("fetch", inputs.url),
        "summarize": command("summarize", "--url", inputs.url),
        "history": command("history"),
    }
    return {f"shell: {name}": (ms(work), median_ms(work, 3)) for name, work in features.items()}


def measure(scale):
    with scratch() as project, scratch() as one, scratch() as other, echoing_engine(0, 10 * scale) as engine:
        web, settings = engine
        inputs = Inputs(project, scale, web)
        settings |= {"allowHosts": ["127.0.0.1"], "maxResults": min(8 * scale, 50)}
        return over_lsp(one, inputs, settings) | from_the_shell(other, inputs, settings)


def main():
    usual, tenfold = measure(1), measure(10)
    print(f"{'ms':<30}{'cold':>9}{'warm':>9}{'10x cold':>10}{'10x warm':>10}{'growth':>9}")
    for name, (cold, warm) in usual.items():
        big_cold, big_warm = tenfold[name]
        growth = max(big_cold / cold, big_warm / warm)
        print(f"{name:<30}{cold:>9.1f}{warm:>9.1f}{big_cold:>10.1f}{big_warm:>10.1f}{growth:>9.1f}")


if __name__ == "__main__":
    main()
