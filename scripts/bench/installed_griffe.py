"""Cold indexing of the installed docs, beside griffe loading the same packages."""

import os
import subprocess
import sys
import time

from scripts.bench.harness import scratch
from scripts.bench.installed import cold, has_data
from scripts.bench.installed_cases import ENVIRONMENT
from scripts.bench.report import figure

# As a documentation tool would use it: every package and the standard library, without running any of them.
GRIFFE = """
import logging, pathlib, sys, sysconfig, griffe
logging.disable(logging.CRITICAL)
folders = [*pathlib.Path(sys.argv[1]).rglob("site-packages"), pathlib.Path(sysconfig.get_path("stdlib"))]
for folder in folders[:1] + folders[-1:]:
    loader = griffe.GriffeLoader(search_paths=[folder], allow_inspection=False)
    for path in folder.iterdir():
        if (path.suffix == ".py" or (path / "__init__.py").exists()) and path.name != "test":
            try:
                loader.load(path.stem)
            except Exception:
                pass
"""


def main():
    if not has_data():
        return
    with scratch() as home:
        seconds, processor_seconds = cold(home)
    started, before = time.perf_counter(), os.times().children_user
    subprocess.run([sys.executable, "-c", GRIFFE, ENVIRONMENT], check=True)
    griffe = time.perf_counter() - started
    figure("griffe loads the same", griffe, "s")
    figure("cold indexing / griffe", seconds / griffe, at_most=0.5)
    figure("the same by processor time", processor_seconds / (os.times().children_user - before))


if __name__ == "__main__":
    main()
