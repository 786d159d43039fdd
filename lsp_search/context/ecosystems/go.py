"""go.mod and go.work, the module cache, the vendor folder and GOROOT.

go.mod does not say whether a module is public: `github.com/acme/x` looks like any other. It counts as public
only if it is well known, is on a host that serves nothing else, or the module cache shows that it came from
the public checksum database or the public proxy.
"""

import fnmatch
import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import platformdirs

from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join, names_in, peek, signature
from lsp_search.context.origins import make_package, origin_of
from lsp_search.context.project import Project, first_version, standard_library
from lsp_search.context.stack import Origin, Package

_PUBLIC_HOSTS = (
    "golang.org/", "google.golang.org/", "cloud.google.com/", "gopkg.in/", "go.uber.org/", "k8s.io/",
    "sigs.k8s.io/", "go.opentelemetry.io/", "go.etcd.io/", "go.mongodb.org/", "gorm.io/", "gonum.org/",
)  # fmt: skip
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
_DIRECTIVE = re.compile("module|go|toolchain|require|replace|exclude|retract|use|tool|godebug|ignore")
_MAX_AWAITED = 100
_LICENCE_BYTES = 4096
_OPEN_LICENCE = re.compile(
    r"Permission is hereby granted, free of charge|Redistribution and use in source and binary"
    r"|Apache License|Mozilla Public License|GENERAL PUBLIC LICENSE|Permission to use, copy, modify",
    re.IGNORECASE,
)
_CLONED = re.compile(r"://(?:[^/@]*@)?(\S+?)(?:\.git)?$")
_CAPITAL = re.compile(r"[A-Z]")


class _Module(NamedTuple):
    path: str | None
    go: str | None
    toolchain: str | None
    requires: dict[str, tuple[str, bool]]  # the version, and whether it is direct
    replaces: dict[str, list[str]]  # a folder, or a module and its version
    uses: list[str]


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    config = _configuration(disk)
    module = (disk.parse(join(folder, "go.mod"), _parse) if folder else None) or _parse("")
    cache = config["GOMODCACHE"] or join(
        config["GOPATH"].partition(os.pathsep)[0] or disk.home("go"), "pkg", "mod"
    )
    replaced = {path: _resolved(target, folder or "") for path, target in module.replaces.items()}
    members: dict[str, str] = {}
    if folder and (work_file := disk.nearest(folder, "go.work")) and (work := disk.parse(work_file, _parse)):
        top = join(work_file, "..")
        replaced |= {path: _resolved(target, top) for path, target in work.replaces.items()}
        for used in work.uses:
            if (member := disk.parse(join(top, used, "go.mod"), _parse)) and member.path:
                members[member.path] = join(top, used)
    replaced |= {path: [location] for path, location in members.items()}
    patterns = [
        p.strip(" /") for name in ("GOPRIVATE", "GONOPROXY", "GONOSUMDB") for p in config[name].split(",")
    ]
    vendor = join(folder, "vendor") if folder and disk.watch(join(folder, "vendor", "modules.txt")) else None
    has_cache, awaited = disk.watch(cache), count()

    proxy = re.split("[,|]", config["GOPROXY"])[0]
    has_public_proxy = not proxy or origin_of(proxy) == "registry"
    clones = _direct_clones(disk, cache)

    def is_cached_as_public(path: str, stored: str) -> bool:
        if signature(f"{cache}/cache/download/sumdb/sum.golang.org/lookup/{stored}"):
            return True
        # Go asks that database only about what go.sum lacks. What the proxy lacks, it clones instead. The
        # proxy may have been another one in the shell that ran Go, so the module must also be open source.
        note = peek(f"{cache}/cache/download/{stored.replace('@', '/@v/')}.info")
        was_cloned = any(f"{path.lower()}/".startswith(f"{c}/") or f"//{c}" in note.lower() for c in clones)
        return has_public_proxy and bool(note) and not was_cloned and _is_open_source(join(cache, stored))

    def package(path: str, version: str, direct: bool) -> Package:
        source, *pinned = replaced.get(path, [path, version])
        if not pinned:
            return make_package(
                "go", path, None, "workspace", direct=direct, modules=(path,), location=source
            )
        stored = _escaped(f"{source}@{pinned[0]}")
        places = [join(vendor, path)] if vendor else []
        places += [join(cache, stored)] if has_cache else []
        origin: Origin = "unknown"
        if source != path or any(_covers(pattern, path) for pattern in patterns if pattern):
            origin = "elsewhere"
        elif path.startswith(_PUBLIC_HOSTS) or (has_cache and is_cached_as_public(path, stored)):
            origin = "registry"
        location = next(filter(signature, places), None)
        if places and location is None and next(awaited) < _MAX_AWAITED:
            disk.watch(places[-1])  # the cache never changes what it has, so only what it lacks is watched
        return make_package(
            "go",
            path,
            version if source != path else pinned[0],
            origin,
            direct=direct,
            modules=(path,),
            location=location,
            repository_url=_repository(path),
        )

    standard = _standard(disk, config["GOROOT"], cache, module)
    own = [path for path in (module.path, *members) if path]
    return Project(
        dependencies=tuple(package(path, *wanted) for path, wanted in module.requires.items()),
        standard=standard,
        language_versions={"go": module.go or standard.version},
        own_modules=[path for path in own if path not in module.requires],
        own_names=[name for path in own for name in (path, *path.split("/")) if _is_telling(name)],
    )


def _parse(text: str) -> _Module:
    single: dict[str, str] = {}
    module = _Module(None, None, None, {}, {}, [])
    for directive, words, comment in _statements(text):
        if directive == "require":
            if len(words) != 2:
                raise ValueError(f"a requirement needs a module and a version: {' '.join(words)}")
            module.requires[words[0]] = words[1], "indirect" not in comment
        elif directive == "replace" and "=>" in words[:-1]:
            module.replaces[words[0]] = words[words.index("=>") + 1 :]
        elif directive == "use":
            module.uses.append(" ".join(words))
        else:
            single[directive] = words[0]
    return module._replace(path=single.get("module"), go=single.get("go"), toolchain=single.get("toolchain"))


def _statements(text: str) -> Iterator[tuple[str, list[str], str]]:
    block = None
    for line in text.split("\n"):
        code, _, comment = line.partition("//")
        words = [word.strip('"`') for word in code.replace("(", " ( ").replace(")", " ) ").split()]
        if not words:
            continue
        if block and words == [")"]:
            block = None
        elif block:
            yield block, words, comment
        elif not _DIRECTIVE.fullmatch(words[0]) or len(words) < 2:
            raise ValueError(f"unexpected line: {line.strip()}")
        elif words[1] == "(":
            block = None if words[-1] == ")" else words[0]
        else:
            yield words[0], words[1:], comment


def _resolved(target: list[str], folder: str) -> list[str]:
    return target if len(target) > 1 else [join(folder, target[0])]


def _configuration(disk: Disk) -> dict[str, str]:
    """The environment, over what `go env -w` saved."""
    file = disk.variable("GOENV") or join(
        platformdirs.user_config_dir("go", appauthor=False, roaming=True), "env"
    )
    saved = dict(line.partition("=")[::2] for line in disk.text(file).split("\n"))
    names = ("GOMODCACHE", "GOPATH", "GOROOT", "GOPRIVATE", "GONOPROXY", "GONOSUMDB", "GOPROXY")
    return {name: disk.variable(name) or saved.get(name, "") for name in names}


def _covers(pattern: str, path: str) -> bool:
    return fnmatch.fnmatchcase("/".join(path.split("/")[: pattern.count("/") + 1]), pattern)


def _escaped(path: str) -> str:
    return _CAPITAL.sub(lambda capital: f"!{capital[0].lower()}", path)


def _direct_clones(disk: Disk, cache: str) -> list[str]:
    """The host and path of each repository that Go fetched without a proxy."""
    folder = join(cache, "cache", "vcs")
    found = (_CLONED.search(peek(join(folder, name)).strip()) for name in disk.names(folder, "*.info"))
    return [address[1].lower() for address in found if address]


def _is_open_source(folder: str) -> bool:
    names = (name for name in names_in(folder) if name.upper().startswith(("LICEN", "COPYING")))
    return any(_OPEN_LICENCE.search(peek(join(folder, name), _LICENCE_BYTES)) for name in names)


def _repository(path: str) -> str | None:
    parts = path.split("/")
    if path.startswith("golang.org/x/"):
        return "https://github.com/golang/go"  # one tracker serves them all
    return f"https://{'/'.join(parts[:3])}" if parts[0] in _FORGES and len(parts) > 2 else None


def _is_telling(name: str) -> bool:
    return name not in _FORGES and not re.fullmatch(r"v\d+", name)


def _standard(disk: Disk, configured: str, cache: str, module: _Module) -> Package:
    programs = (Path(folder, name) for folder in os.get_exec_path() for name in ("go", "go.exe"))
    program = next((path for path in programs if signature(str(path))), None)
    roots = [
        configured,
        str(program.resolve().parent.parent) if program else "",
        "/usr/local/go",
        "/usr/lib/go",
    ]
    # A toolchain that go.mod asks for is downloaded into the module cache.
    wanted = first_version(module.toolchain, module.go)
    downloads = join(cache, "golang.org")
    roots[:0] = [join(downloads, name) for name in disk.names(downloads, f"toolchain@v0.0.1-go{wanted}.*")]
    for root in filter(None, roots):
        if disk.exists(source := join(root, "src")) and (
            version := first_version(disk.text(join(root, "VERSION")))
        ):
            return standard_library("go", "go", version, os.path.realpath(source))
    return standard_library("go", "go", wanted)
