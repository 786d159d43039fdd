"""What indexing costs: opening a file in two heavy projects, four windows, a saved file, and conda.

With `--all` it also indexes both projects whole, which takes some minutes.
"""

import argparse
import contextlib
import os
import shutil
import threading
import time

import psutil

from scripts.bench import installed_packages
from scripts.bench.harness import family, scratch
from scripts.bench.report import figure
from tests.support.client import Client, run_cli

SETTINGS = {"offline": True, "sources": ["installed"], "model": "off"}
BUFFERS = {
    "heavy-python": "import json\nimport boto3\nimport pandas as pd\n",
    "heavy-npm": 'import { S3Client } from "@aws-sdk/client-s3";\n'
    'import Button from "@mui/material/Button";\n',
}
QUIET_SECONDS = 1.5


class Watch:
    """The processor time and the peak memory of servers with their workers, from now on."""

    def __init__(self, *clients):
        self._clients, self._stop = clients, threading.Event()
        self._thread = threading.Thread(target=self._sample)
        self.peak_megabytes = self.seconds = 0

    def __enter__(self):
        self._start = self._total_seconds()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()

    def wait_until_quiet(self):
        """Until no worker has run for a while."""
        busy = time.monotonic()
        while time.monotonic() - busy < QUIET_SECONDS:
            time.sleep(0.25)
            busy = time.monotonic() if len(self._processes()) > len(self._clients) else busy

    def _processes(self):
        return [process for client in self._clients for process in family(client)]

    def _total_seconds(self):
        """A worker that has ended counts among its parent's children."""
        return sum(sum(process.cpu_times()[:4]) for process in self._processes())

    def _sample(self):
        is_last = False
        while not is_last:
            is_last = self._stop.wait(0.15)
            with contextlib.suppress(psutil.Error):  # a worker has just ended
                # Until a new worker starts its own program, it shows the memory of its server.
                servers = {client.process.pid for client in self._clients}
                running = [p for p in self._processes() if p.pid in servers or "serve" not in p.cmdline()]
                megabytes = sum(process.memory_info().rss for process in running) / 2**20
                self.peak_megabytes = max(self.peak_megabytes, megabytes)
                self.seconds = self._total_seconds() - self._start


def open_file(name, windows=1):
    """On a cold cache. The servers' own start is not counted."""
    project = installed_packages.project(name)
    with scratch() as home, contextlib.ExitStack() as running:
        clients = [running.enter_context(Client(home, SETTINGS)) for _ in range(windows)]
        Watch(*clients).wait_until_quiet()
        with Watch(*clients) as watch:
            for client in clients:
                client.command("stack", uri=client.open(project.file, BUFFERS[name], project.language))
            watch.wait_until_quiet()
        watch.worker_seconds = sum(sum(family(client)[0].cpu_times()[2:4]) for client in clients)
    return watch


def index_whole(name):
    project = installed_packages.project(name)
    with scratch() as home, Client(home, SETTINGS) as client, Watch(client) as watch:
        uri = client.open(project.file, "", project.language)
        reply = client.start_command("index", uri=uri).result()
    figure(f"{name}: indexing all {reply['entries']} entries, processor time", watch.seconds, "s")
    figure(f"{name}: indexing all, peak memory", watch.peak_megabytes, "MB", at_most=300)


def saved_file():
    """Django's sources stand for a large editable package."""
    (site,) = installed_packages.project("frameworks").file.parent.glob(".venv/lib/*/site-packages")
    with scratch() as home, Client(home, SETTINGS) as client:
        shutil.copytree(
            site / "django", home / "src/django", ignore=shutil.ignore_patterns("locale", "static")
        )
        own = home / "app/.venv" / site.relative_to(site.parents[2])
        (info := own / "django-1.0.dist-info").mkdir(parents=True)
        shutil.copy(site.parents[2] / "pyvenv.cfg", home / "app/.venv")
        (own / "django.pth").write_text(str(home / "src"))
        (info / "METADATA").write_text("Name: django\nVersion: 1.0\n")
        (info / "RECORD").write_text("django.pth,,\n")
        (info / "direct_url.json").write_text(
            f'{{"url": "{(home / "src").as_uri()}", "dir_info": {{"editable": true}}}}'
        )
        uri = client.open(home / "app/main.py", "import django\n")
        client.command("index", uri=uri)

        def seconds_to_find(name, path):
            with (home / "src/django" / path).open("a") as file:
                file.write(f"\n\ndef {name}(): ...\n")
            Watch(client).wait_until_quiet()
            with Watch(client) as watch:
                results = client.command("search", query=name, uri=uri)["results"]
            assert results[0]["symbol"].endswith(name)
            return watch.seconds

        one, whole = (
            seconds_to_find("first_probe", "utils/text.py"),
            seconds_to_find("second_probe", "__init__.py"),
        )
    figure("editable Django: a saved module is found, processor time", one, "s")
    figure("editable Django: a saved __init__.py, which reads all again", whole, "s")


def conda_search():
    """conda's packages say that they were installed from a build folder, much as editable ones do."""
    (site,) = installed_packages.project("frameworks").file.parent.glob(".venv/lib/*/site-packages")
    seconds = {}
    with scratch() as home:
        (main_file := home / "main.py").touch()
        for kind in ("venv", "conda"):
            own = home / kind / site.relative_to(site.parents[2])
            shutil.copytree(site, own, ignore=shutil.ignore_patterns("locale", "static", "__pycache__"))
            shutil.copy(site.parents[2] / "pyvenv.cfg", home / kind)
            for info in own.glob("*.dist-info") if kind == "conda" else ():
                (info / "INSTALLER").write_text("conda")
                (info / "direct_url.json").write_text('{"url": "file:///feedstock/work", "dir_info": {}}')
            settings = SETTINGS | {"pythonEnvironment": str(home / kind)}
            assert not run_cli(home, "index", "--file", main_file, settings=settings).returncode
            before = sum(os.times()[2:4])
            for question in ("send an email", "retry a task", "parse a date"):
                assert not run_cli(
                    home, "search", question, "--file", main_file, settings=settings
                ).returncode
            seconds[kind] = sum(os.times()[2:4]) - before
    figure(
        "a search in the shell: conda / venv, processor time", seconds["conda"] / seconds["venv"], at_most=1.2
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--all", action="store_true")
    options = parser.parse_args()
    alone = {name: open_file(name) for name in BUFFERS}
    for name, watch in alone.items():
        figure(f"{name}: opening one file, processor time", watch.seconds, "s", at_most=10)
        figure(f"{name}: opening one file, peak memory", watch.peak_megabytes, "MB", at_most=300)
    four = open_file("heavy-python", windows=4)
    figure("four windows / one, processor time", four.seconds / alone["heavy-python"].seconds, at_most=1.2)
    figure("the same of the workers alone", four.worker_seconds / alone["heavy-python"].worker_seconds)
    saved_file()
    conda_search()
    for name in BUFFERS if options.all else ():
        index_whole(name)


if __name__ == "__main__":
    main()
