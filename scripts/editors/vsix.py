"""Builds the VS Code extension with the server's wheel inside: `python -m scripts.editors.vsix`.

It needs Python with pip (or uv) and Node.js 20 or newer, and does the rest of its own set-up.
"""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXTENSION = ROOT / "editors" / "vscode"
DIST = EXTENSION / "dist"


def _npm(*arguments: str) -> None:
    npm = shutil.which("npm") or sys.exit("Building the extension needs npm, which comes with Node.js.")
    subprocess.run([npm, "--loglevel=error", *arguments], cwd=EXTENSION, check=True)


def _add_wheel() -> None:
    if uv := shutil.which("uv"):
        command = [uv, "build", "--quiet", "--wheel", "--no-create-gitignore", "--out-dir", str(DIST)]
    else:
        command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", str(DIST)]
    subprocess.run([*command, str(ROOT)], check=True)
    (wheel,) = DIST.glob("*.whl")
    # The extension replaces its private server when this digest changes.
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()[:12]
    (DIST / "wheel.json").write_text(json.dumps({"name": wheel.name, "digest": digest}))


def build(target: Path = ROOT / "dist" / "lsp-search.vsix") -> Path:
    installed = EXTENSION / "node_modules" / ".package-lock.json"
    if (
        not installed.exists()
        or installed.stat().st_mtime < (EXTENSION / "package-lock.json").stat().st_mtime
    ):
        _npm("ci", "--ignore-scripts")
    shutil.rmtree(DIST, ignore_errors=True)
    _npm("run", "--silent", "bundle")
    _add_wheel()
    for file in (ROOT / "LICENSE", *(ROOT / "docs" / "images").glob("vscode*.png")):
        shutil.copy(file, DIST)
    target.parent.mkdir(parents=True, exist_ok=True)
    _npm("run", "--silent", "package", "--", "--out", str(target))
    return target


if __name__ == "__main__":
    print(f"Install it with: code --install-extension {build()}")
