"""Installs, once, the real packages that the benchmarks of the installed docs read. None of them is run."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.needs import ROOT

FOLDER = Path(os.environ.get("LSP_SEARCH_PACKAGES", ROOT / ".tools" / "packages"))
PYTHON = {
    "frameworks": "celery==5.7.0 Django==5.2.20 djangorestframework==3.16.1 fastapi==0.141.1 Flask==3.1.3 "
    "pydantic==2.13.4 pytest==9.2.0 requests==2.34.2 SQLAlchemy==2.1.10",
    "heavy-python": "boto3==1.45.11 kubernetes==37.0.3 pandas==3.1.2 "
    "plotly==7.3.0 scipy==1.17.1 sympy==1.14.0",
}
NPM = {
    "npm": "react@19.3.1 zod@4 express@5 next@16.5.3 vite@8.2.2 typescript@7.1.2 @types/react@19.3.4 "
    "@types/express@5 @types/node@26.6.12",
    "code-checks": "@tanstack/react-query@5.109.0 @types/express@5.0.6 @types/lodash@4.17.28 axios@1.23.0 "
    "@types/node@26.6.12 @types/react@19.3.4 @types/react-dom@19.3.0 date-fns@4.4.0 express@5.3.0 "
    "lodash@4.18.1 mongoose@9.14.2 react@19.3.1 react-dom@19.3.1 react-router@7.18.8 rxjs@7.8.2 "
    "typescript@5.9.3 vue@3.5.49 zod@4.6.7",
    "heavy-npm": "@aws-sdk/client-dynamodb@3.1189.0 @aws-sdk/client-ec2@3.1184.0 @aws-sdk/client-s3@3.1200.0 "
    "aws-sdk@2.1693.0 @mui/material@9.6.0 @mui/icons-material@9.6.0 googleapis@178.0.0 react@19.3.1 "
    "typescript@7.1.2 @types/node@26.6.12 @types/react@19.3.4",
}
CRATES = ["anyhow", "regex", "reqwest", "serde", "serde-json", "tokio"]
GO_MODULES = ["github-gin-gonic-gin", "github-spf13-cobra", "golang-x-sync"]
GO_VERSION = "v1.0.0"  # a source tree does not say which it is


class BenchProject(NamedTuple):
    file: Path  # it need not exist
    language: str
    variables: dict[str, str] = {}  # noqa: RUF012 (never changed)


def project(name):
    """One of PYTHON or NPM, `cargo` or `go`. The last two come from Debian, and are None without apt."""
    folder = FOLDER / name
    if name in PYTHON:
        _once(folder, _install_python)
        return BenchProject(folder / "main.py", "python")
    if name in NPM:
        _once(folder, _install_npm)
        return BenchProject(folder / "main.ts", "typescript")
    if not shutil.which("apt-get"):
        return None
    if name == "cargo":
        _once(folder, _install_crates)
        return BenchProject(folder / "app" / "main.rs", "rust", {"CARGO_HOME": str(folder / "home")})
    _once(folder, _install_go)
    variables = {"GOMODCACHE": str(folder / "modules"), "GOROOT": str(folder / "root")}
    return BenchProject(folder / "app" / "main.go", "go", variables)


def _once(folder, install):
    if not (folder / "READY").exists():
        print(f"Installing into {folder}…", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        install(folder)
        (folder / "READY").touch()


def _run(folder, *command):
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _install_python(folder):
    (folder / "requirements.txt").write_text("\n".join(PYTHON[folder.name].split()))
    _run(folder, sys.executable, "-m", "venv", ".venv")
    _run(folder, ".venv/bin/python", "-m", "pip", "install", "-q", "--no-compile", "-r", "requirements.txt")


def _install_npm(folder):
    (folder / "package.json").write_text(json.dumps({"name": "app", "private": True}))
    _run(folder, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", *NPM[folder.name].split())


def _unpack_debian(folder, names):
    _run(folder, "apt-get", "download", "-qq", *names)
    for archive in folder.glob("*.deb"):
        _run(folder, "dpkg-deb", "--extract", archive, ".")
    return folder / "usr" / "share"


def _install_crates(folder):
    shared = _unpack_debian(folder, [f"librust-{name}-dev" for name in CRATES])
    registry = shutil.move(shared / "cargo" / "registry", folder / "home/registry/src/index.crates.io-0")
    crates = [re.fullmatch(r"(.+?)-(\d+\..+)", path.name).groups() for path in sorted(registry.iterdir())]
    source = "registry+https://github.com/rust-lang/crates.io-index"
    (app := folder / "app").mkdir()
    (app / "Cargo.toml").write_text(
        '[package]\nname = "app"\n[dependencies]\n' + "".join(f'{name} = "{v}"\n' for name, v in crates)
    )
    (app / "Cargo.lock").write_text(
        "".join(f'[[package]]\nname = "{name}"\nversion = "{v}"\nsource = "{source}"\n' for name, v in crates)
    )


def _install_go(folder):
    depends = subprocess.run(
        ["apt-cache", "depends", "golang-src"], capture_output=True, text=True, check=True
    )
    standard, version = re.search(r"golang-([\d.]+)-src", depends.stdout).group(0, 1)
    shared = _unpack_debian(folder, [standard, *(f"golang-{name}-dev" for name in GO_MODULES)])
    shutil.move(shared / f"go-{version}", folder / "root")
    (folder / "root" / "VERSION").write_text(f"go{version}")
    sources = shared / "gocode" / "src"
    modules = [path.parent.relative_to(sources).as_posix() for path in sources.rglob("go.mod")]
    for module in modules:
        shutil.copytree(sources / module, folder / "modules" / f"{module}@{GO_VERSION}")
    (app := folder / "app").mkdir()
    (app / "go.mod").write_text("module app\n" + "".join(f"require {m} {GO_VERSION}\n" for m in modules))
