"""Runs the named benchmarks, or all of them, each in a process of its own."""

import subprocess
import sys
from pathlib import Path


def main():
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    known = [path.stem for path in modules if "\ndef main(" in path.read_text(encoding="utf-8")]
    names = sys.argv[1:] or known
    if unknown := set(names) - set(known):
        sys.exit(f"Unknown benchmark {', '.join(unknown)}. There are: {', '.join(known)}.")
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"{__package__}.{name}"]).returncode:
            failed.append(name)
    sys.exit(f"Did not finish: {', '.join(failed)}" if failed else 0)


main()
