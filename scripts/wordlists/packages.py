"""The public packages that the lists are derived from. They are unpacked and read, never run."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PYPI = """
    aiohttp alembic boto3 celery click cryptography django djangorestframework fastapi flask httpx
    matplotlib mypy numpy openai openpyxl pandas pillow pip playwright poetry psycopg psycopg2-binary
    pydantic pyflakes pygments pyjwt pylint pymongo pymysql pytest pyyaml redis requests scikit-learn scipy
    selenium setuptools sqlalchemy transformers uvicorn
"""
NPM = """
    @angular/compiler @angular/core @nestjs/core @prisma/client @tanstack/react-query @types/express
    @types/node @types/react @types/react-dom axios eslint eslint-plugin-react-hooks express jest
    jsonwebtoken mongoose next npm pyright react react-dom react-router sequelize svelte typescript@5 vite
    vitest vue webpack zod
"""
# Of these only the messages are read.
DEBIAN_PROGRAMS = """
    bash binutils-x86-64-linux-gnu cargo chromium cmake composer coreutils docker.io gcc-12-locales git
    kotlin kubernetes-client libasan8 libc-l10n libclang-cpp14 libcurl4 libgradle-core-java
    libmaven3-core-java libnode108 libpq5 libpython3.11 libsqlite3-0 libssl3 libstd-rust-1.63 liblua5.4-0
    make mariadb-server-core nginx openssh-client php8.2-cli postgresql-15 redis-tools ruby-bundler
    wamerican
"""
DEBIAN_STANDARD = """
    golang-1.19-src libc6-dev libruby3.1 libstdc++-12-dev openjdk-17-source rust-src
"""
DEBIAN_LIBRARIES = """
    junit5 libhibernate3-java libjackson2-databind-java librust-serde-dev librust-tokio-dev
    libspring-beans-java libspring-context-java libspring-core-java libspring-jdbc-java libspring-web-java
    libssl-dev php-laravel-framework ruby-actionpack ruby-activerecord ruby-activesupport
"""
CONDA = ["dotnet-sdk"]


@dataclass(frozen=True)
class Source:
    name: str
    registry: str
    folder: Path


def download(work: Path) -> None:
    """Needs uv, npm, micromamba and Debian 12's apt-get. A registry whose folder is there is skipped."""
    debian = DEBIAN_PROGRAMS + DEBIAN_STANDARD + DEBIAN_LIBRARIES
    commands = {
        "pypi": ["uv", "pip", "install", "--no-build", "--target", ".", *PYPI.split()],
        "jieba": ["npm", "install", "--prefix", ".", "--ignore-scripts", "--omit=optional", "@node-rs/jieba"],
        "npm": [
            "npm",
            "install",
            "--prefix",
            ".",
            "--ignore-scripts",
            "--omit=optional",
            "--force",
            *NPM.split(),
        ],
        "debian": ["apt-get", "download", *debian.split()],
        "conda": ["micromamba", "create", "-y", "-p", "./env", "-c", "conda-forge", "--no-deps", *CONDA],
    }
    for registry, command in commands.items():
        if not (work / registry).exists():
            (work / registry).mkdir(parents=True)
            subprocess.run(command, cwd=work / registry, check=True)
    for archive in (work / "debian").glob("*.deb"):
        subprocess.run(["dpkg", "-x", archive, archive.with_name(archive.name.split("_")[0])], check=True)
        archive.unlink()


def sources(work: Path) -> Iterator[Source]:
    modules = work / "npm" / "node_modules"
    for folder in sorted((work / "pypi").iterdir()):
        if (folder / "__init__.py").exists():
            yield Source(folder.name, "pypi", folder)
    for manifest in sorted([*modules.glob("[!.]*/package.json"), *modules.glob("@*/*/package.json")]):
        yield Source(manifest.parent.relative_to(modules).as_posix(), "npm", manifest.parent)
    for folder in sorted((work / "debian").iterdir()):
        yield Source(folder.name, "debian", folder)
    yield Source("dotnet", "conda", work / "conda" / "env" / "lib" / "dotnet")
