"""Gemfile and Gemfile.lock. The Gemfile is Ruby, and only what it spells out is read."""

import re
from typing import NamedTuple

from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join
from lsp_search.context.formats import outline
from lsp_search.context.origins import make_package, most_private, origin_of
from lsp_search.context.project import Project, first_version, standard_library
from lsp_search.context.stack import Origin

_GEM = re.compile(
    r"""^[ \t]*+gem[ (]+["']([\w.-]+)["'](?:, *["'](?:= *)?(\d[\w.]*)["'])?([^#\n]*)""", re.MULTILINE
)
_RUBY = re.compile(r"""^[ \t]*+ruby[ (]+["']([^"'\n]+)""", re.MULTILINE)
_DEVELOPMENT_GROUP = re.compile(r"^group :(?:development|test)\b.*?(?:^end|\Z)", re.MULTILINE | re.DOTALL)
_SPEC = re.compile(r"(\S+) \(([^-)]+)")  # a platform may follow the version


class _GemLock(NamedTuple):
    gems: dict[str, tuple[str | None, Origin]]
    direct: set[str]
    ruby: list[str]


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    if folder is None:
        return Project(standard=standard_library("rubygems", "ruby"))
    gemfile = disk.text(join(folder, "Gemfile"))
    declared = {name: (version or None, _origin(options)) for name, version, options in _GEM.findall(gemfile)}
    needed = {name for name, _, _ in _GEM.findall(_DEVELOPMENT_GROUP.sub("", gemfile))}
    lock = disk.parse_shared(join(folder, "Gemfile.lock"), _lock) or _GemLock({}, set(), [])
    pinned = disk.text(disk.nearest(folder, ".ruby-version"))
    ruby = first_version(pinned, *lock.ruby, *_RUBY.findall(gemfile))
    own = [name.removesuffix(".gemspec") for name in disk.names(folder, "*.gemspec")]
    return Project(
        dependencies=tuple(
            make_package(
                "rubygems",
                name,
                version,
                origin,
                direct=name in declared or name in lock.direct,
                development=name in declared and name not in needed,
                modules=_modules(name),
            )
            for name, (version, origin) in (declared | lock.gems).items()
            if name not in own
        ),
        standard=standard_library("rubygems", "ruby", ruby),
        language_versions={"ruby": ruby},
        own_modules=[name.removesuffix(".rb") for name in disk.names(join(folder, "lib"), "*.rb")],
        own_names=own,
    )


def _lock(text: str) -> _GemLock:
    lock, section, remotes = _GemLock({}, set(), []), "", list[Origin]()
    for indent, key, value in outline(text, deepest=4):
        if indent == 0:
            section, remotes = key, []
            if not key.isupper():
                raise ValueError(f"unexpected line: {key}")
        elif section == "DEPENDENCIES":
            lock.direct.add(key.partition(" ")[0].rstrip("!"))
        elif section == "RUBY VERSION":
            lock.ruby.append(key)
        elif key == "remote":
            remotes.append("workspace" if section == "PATH" else origin_of(value))
        elif indent == 4 and (spec := _SPEC.match(key)):
            lock.gems[spec[1]] = spec[2], most_private(remotes)
    return lock


def _origin(options: str) -> Origin:
    if re.search(r"\bpath\b", options):
        return "workspace"
    return "elsewhere" if re.search(r"\b(?:git|github|source)\b", options) else "unknown"


def _modules(name: str) -> tuple[str, ...]:
    """`rspec-core` is required as `rspec/core`, and Rails' `activerecord` as `active_record`."""
    spellings = (name, name.replace("-", "/"), re.sub(r"^(active|action)(?=[a-z])", r"\1_", name))
    return tuple(dict.fromkeys(spellings))
