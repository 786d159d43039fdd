"""composer.json, composer.lock and vendor/composer/installed.json."""

from typing import Any

from msgspec import Struct

from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join
from lsp_search.context.formats import json, text_of
from lsp_search.context.origins import make_package, origin_of
from lsp_search.context.project import Project, first_version, mismatches, standard_library
from lsp_search.context.stack import Origin, Package

# PHP writes an empty table as [].
Table = dict[str, Any] | list[Any] | None


class _ComposerEntry(Struct, rename="kebab"):
    name: str = ""
    version: str = ""
    require: Table = None
    require_dev: Table = None
    autoload: Table = None
    autoload_dev: Table = None
    support: Table = None
    source: Table = None
    dist: Table = None
    homepage: str | None = None
    notification_url: str | None = None

    def namespaces(self) -> tuple[str, ...]:
        autoloads = _table(self.autoload), _table(self.autoload_dev)
        tables = (autoload.get(kind) for autoload in autoloads for kind in ("psr-4", "psr-0"))
        return tuple(filter(None, (name.strip("\\") for table in tables for name in _table(table))))

    def origin(self) -> Origin:
        if _table(self.dist).get("type") == "path":
            return "workspace"
        # Only a registry gives an address at which installs are counted.
        if self.notification_url:
            return origin_of(self.notification_url)
        return "elsewhere" if self.source or self.dist else "unknown"


class _ComposerLock(Struct, rename="kebab"):
    packages: list[_ComposerEntry] = []
    packages_dev: list[_ComposerEntry] | None = None


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    if folder is None:
        return Project(standard=standard_library("composer", "php"))
    manifest = disk.parse(join(folder, "composer.json"), _manifest) or _ComposerEntry()
    required = {
        name.lower(): str(v) for name, v in (_table(manifest.require) | _table(manifest.require_dev)).items()
    }
    locked = disk.parse_shared(join(folder, "composer.lock"), _lock) or {}
    installed = disk.parse_shared(join(folder, "vendor", "composer", "installed.json"), _lock) or {}
    # `php` and `ext-json` are no packages.
    declared = {
        name: _ComposerEntry(name, v if v.replace(".", "").isdigit() else "")
        for name, v in required.items()
        if "/" in name
    }
    both = [(name, locked[name].version, installed[name].version) for name in installed if name in locked]
    disk.problems += mismatches([each for each in both if each[1] != each[2]], "composer.lock")
    php = first_version(disk.text(disk.nearest(folder, ".php-version")), required.get("php"))
    packages = tuple(
        _package(entry, name in declared, name in _table(manifest.require_dev))
        for name, entry in (declared | locked | installed).items()
    )
    public_vendors = {package.name.partition("/")[0] for package in packages if package.public}
    return Project(
        dependencies=packages,
        standard=standard_library("composer", "php", php),
        language_versions={"php": php},
        own_modules=manifest.namespaces(),
        # A project made from a framework's skeleton keeps its name, such as `laravel/laravel`.
        own_names={manifest.name, *manifest.name.split("/")} - public_vendors,
    )


def _manifest(text: str) -> _ComposerEntry:
    return json(text, _ComposerEntry)


def _lock(text: str) -> dict[str, _ComposerEntry]:
    is_list = text.lstrip().startswith("[")  # Composer 1's installed.json
    lock = json(f'{{"packages": {text}}}' if is_list else text, _ComposerLock)
    return {entry.name.lower(): entry for entry in (*lock.packages, *(lock.packages_dev or ()))}


def _package(entry: _ComposerEntry, direct: bool, development: bool) -> Package:
    support = _table(entry.support)
    return make_package(
        "composer",
        entry.name,
        entry.version.removeprefix("v") or None,
        entry.origin(),
        direct=direct,
        development=development,
        modules=entry.namespaces(),
        docs_url=text_of(support.get("docs")) or entry.homepage,
        repository_url=text_of(_table(entry.source).get("url") or support.get("source")),
    )


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
