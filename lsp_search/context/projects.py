"""Finds the project that a folder belongs to, and keeps the recent ones for as long as the disk agrees."""

import logging
import threading
from collections import Counter, OrderedDict
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lsp_search.common.lazy import lazy
from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join, listing, matching, names_in, upwards
from lsp_search.context.languages import Language, language_for
from lsp_search.context.project import Project, standard_library
from lsp_search.context.stack import Ecosystem, Package

_log = logging.getLogger(__name__)
MAX_PROJECTS = 16
_SAMPLED_FILES = 400  # to tell the language of a folder
_NOT_SOURCE = {"node_modules", "vendor", "venv", "env", "target", "build", "dist", "site-packages"}


class Kind(NamedTuple):
    reader: str  # a module of `ecosystems` with `read(disk, folder, settings) -> Project`
    language: str
    manifests: str


KINDS: dict[Ecosystem, Kind] = {
    "python": Kind(
        "python.reader",
        "python",
        "pyproject.toml Pipfile setup.py setup.cfg [Rr]equirements*.txt requirements*.in environment.y*ml"
        " pixi.toml uv.lock poetry.lock pdm.lock Pipfile.lock pixi.lock pylock*.toml requirements/*.txt",
    ),
    "cargo": Kind("cargo", "rust", "Cargo.toml"),
    "go": Kind("go", "go", "go.mod"),
    "maven": Kind("jvm.reader", "java", "pom.xml build.gradle build.gradle.kts"),
    "nuget": Kind("nuget", "csharp", "*.csproj"),
    "rubygems": Kind("bundler", "ruby", "Gemfile Gemfile.lock"),
    "composer": Kind("composer", "php", "composer.json"),
    "npm": Kind("npm.reader", "javascript", "package.json"),
}


class Place(NamedTuple):
    """Buffers of one app have the same place."""

    ecosystem: Ecosystem
    folder: str | None  # of the nearest manifest, else of the file
    manifest: str | None

    @property
    def root(self) -> str | None:
        return self.folder if self.manifest else None


class Reading(NamedTuple):
    project: Project
    disk: Disk

    @property
    def problems(self) -> list[Message]:
        return self.disk.problems


def place_of(ecosystem: Ecosystem, folder: str | None) -> Place:
    if folder is not None and ecosystem in KINDS:
        for parent in upwards(folder):
            if manifest := _manifest_in(parent, ecosystem):
                return Place(ecosystem, parent, manifest)
    return Place(ecosystem, folder, None)


def main_language(folder: str) -> Language:
    """Of the project around a folder: that of its manifest, and among several that of most of its files."""
    for parent in upwards(folder):
        if found := [ecosystem for ecosystem in KINDS if _manifest_in(parent, ecosystem)]:
            if found in (["python"], ["cargo"], ["go"]):
                return language_for(KINDS[found[0]].language)
            written = (language for language in _languages_in(parent) if language.ecosystem in found)
            return next(written, language_for(KINDS[found[0]].language))
    return next(iter(_languages_in(folder)), language_for(""))


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.reading: Reading | None = None


class Projects:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._slots: OrderedDict[tuple[Place, str | None], _Slot] = OrderedDict()

    def read(self, place: Place, language: Language, settings: Settings, *, hurry: bool = False) -> Reading:
        """With `hurry`, the last reading will do while another thread makes a new one."""
        if place.ecosystem == "other":
            return Reading(
                Project(standard=standard_library("other", language.family or language.name)), Disk()
            )
        slot = self._slot((place, settings.python_environment if place.ecosystem == "python" else None))
        if hurry and slot.reading and slot.lock.locked():
            return slot.reading
        with slot.lock:
            if slot.reading is None or not slot.reading.disk.is_unchanged():
                slot.reading = _read(place, settings)
            return slot.reading

    def holder(self, file: str) -> tuple[Place, Package] | None:
        """The recent project that has this file in one of its public packages."""
        with self._lock:
            slots = list(reversed(self._slots.items()))
        for (place, _), slot in slots:
            package = slot.reading.project.holder(file) if slot.reading else None
            if package and package.public:
                return place, package
        return None

    def _slot(self, key: tuple[Place, str | None]) -> _Slot:
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > MAX_PROJECTS:
                self._slots.popitem(last=False)
            return slot


def _read(place: Place, settings: Settings) -> Reading:
    disk, kind = Disk(), KINDS[place.ecosystem]
    try:
        project = lazy(f"lsp_search.context.ecosystems.{kind.reader}").read(disk, place.folder, settings)
    except Exception as error:
        _log.exception("The %s project could not be read", place.ecosystem)
        cause = message(
            "lsp-search failed while reading the project in {folder}: {cause}",
            folder=place.folder or ".",
            cause=repr(error),
        )
        disk.problems.append(cause)
        standard = standard_library(place.ecosystem, kind.language)
        return Reading(Project(standard=standard, private_names_error=cause), disk)
    # A lockfile only adds versions and evidence. A manifest says which names are the project's own.
    manifests = [name for name in kind.manifests.split() if "lock" not in name]
    for path, why in disk.broken.items():
        if any(Path(path).match(name) for name in manifests) and "node_modules" not in path:
            cause = message("{file} cannot be read: {cause}.", file=path, cause=why)
            return Reading(replace(project, private_names_error=cause), disk)
    return Reading(project, disk)


def _manifest_in(folder: str, ecosystem: Ecosystem) -> str | None:
    names = listing(folder)
    for pattern in KINDS[ecosystem].manifests.split():
        if pattern in names:
            return pattern
        inner, slash, pattern = pattern.rpartition("/")
        if (
            "*" in pattern
            and (not inner or inner in names)
            and (found := matching(join(folder, inner), pattern))
        ):
            return inner + slash + found[0]
    return None


def _languages_in(folder: str) -> list[Language]:
    """The programming languages of the files nearest to a folder, the most used first."""
    pending, files = [folder], list[str]()
    for current in islice(pending, _SAMPLED_FILES):
        names = names_in(current)
        if "pyvenv.cfg" in names or "conda-meta" in names:  # its scripts are not the user's
            files.append("environment.py")
            continue
        for name in sorted(names)[:_SAMPLED_FILES]:
            if "env" in name and "pyvenv.cfg" in listing(join(current, name)):
                files.append("environment.py")
            elif "." in name[1:]:
                files.append(name)
            elif name[0] != "." and name not in _NOT_SOURCE:
                pending.append(join(current, name))
        if len(files) >= _SAMPLED_FILES:
            break
    counts = Counter(language_for("", Path(name)).name for name in files)
    languages = (language_for(name) for name, _ in counts.most_common())
    return [language for language in languages if language.is_code and language.name not in ("html", "css")]
