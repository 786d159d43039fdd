"""A wheel with no dependencies whose `lsp-search` runs the real server, so that installing needs no index.

This file is also the build backend of a checkout that installs as that wheel.
"""

import shutil
import zipfile
from pathlib import Path

WHEEL = "lsp_search-0.1.0-py3-none-any.whl"
CHECKOUT = '[build-system]\nrequires = []\nbuild-backend = "launcher"\nbackend-path = ["."]\n'
# As on a platform that has no wheel for the model's runtime.
EXTRAS = 'Provides-Extra: mcp\nProvides-Extra: semantic\nRequires-Dist: no-such-wheel; extra == "semantic"\n'


def write_wheel(folder, server):
    info = "lsp_search-0.1.0.dist-info"
    files = {
        "launch.py": f"import os, sys\ndef main(): os.execv({server!r}, [{server!r}, *sys.argv[1:]])\n",
        f"{info}/METADATA": "Metadata-Version: 2.1\nName: lsp-search\nVersion: 0.1.0\n" + EXTRAS,
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "[console_scripts]\nlsp-search = launch:main\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(Path(folder, WHEEL), "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return Path(folder, WHEEL)


def write_checkout(folder, server):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(__file__, folder)
    write_wheel(folder, server)
    (folder / "pyproject.toml").write_text(CHECKOUT)


def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    return Path(shutil.copy(WHEEL, wheel_directory)).name


def toolbox(folder, **programs):
    """A folder for PATH that holds these programs and no others."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, path in programs.items():
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(Path(path).resolve())
    return folder


def booby_trap(project):
    """Programs and modules of the project's, which leave a file behind if they are ever run."""
    sprung = project / "sprung"
    (project / ".venv" / "bin").mkdir()
    for name in ("lsp-search", "python3", "python", "uv"):
        (project / ".venv" / "bin" / name).write_text(f"#!/bin/sh\n: > '{sprung}'\n")
        (project / ".venv" / "bin" / name).chmod(0o755)
    for name in ("venv", "pip", "ensurepip", "sitecustomize", "pygls"):
        (project / f"{name}.py").write_text(f"open({str(sprung)!r}, 'w')\n", encoding="utf-8")
    return sprung
