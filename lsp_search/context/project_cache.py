"""Reads projects, and keeps the recent ones for as long as the disk agrees."""

import logging
import threading
from collections import OrderedDict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lsp_search.common.lazy import lazy
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk
from lsp_search.context.languages import Language
from lsp_search.context.places import Place
from lsp_search.context.project import Project, standard_library
from lsp_search.context.stack import Package
from lsp_search.known.ecosystems import BY_NAME

_log = logging.getLogger(__name__)
MAX_PROJECTS = 16


class ProjectReading(NamedTuple):
    project: Project
    disk: Disk


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.reading: ProjectReading | None = None


class ProjectCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._slots: OrderedDict[tuple[Place, str | None], _Slot] = OrderedDict()

    def read(
        self, place: Place, language: Language, settings: Settings, *, hurry: bool = False
    ) -> ProjectReading:
        """With `hurry`, the last reading will do while another thread makes a new one."""
        if place.ecosystem == "other":
            standard = standard_library("other", language.family or language.name)
            return ProjectReading(Project(standard=standard), Disk())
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


def _read(place: Place, settings: Settings) -> ProjectReading:
    disk, ecosystem = Disk(), BY_NAME[place.ecosystem]
    try:
        reader = lazy(f"lsp_search.context.ecosystems.{ecosystem.project_reader}")
        project = reader.read(disk, place.folder, settings)
    except Exception as error:
        _log.exception("The %s project could not be read", place.ecosystem)
        cause = message(
            "lsp-search failed while reading the project in {folder}: {cause}",
            folder=place.folder or ".",
            cause=repr(error),
        )
        disk.problems.append(cause)
        standard = standard_library(place.ecosystem, ecosystem.languages[0])
        return ProjectReading(Project(standard=standard, private_names_error=cause), disk)
    # A lockfile only adds versions and evidence. A manifest says which names are the project's own.
    manifests = [name for name in ecosystem.manifests.split() if "lock" not in name]
    for path, why in disk.broken.items():
        if any(Path(path).match(name) for name in manifests) and "node_modules" not in path:
            cause = message("{file} cannot be read: {cause}.", file=path, cause=why)
            return ProjectReading(replace(project, private_names_error=cause), disk)
    return ProjectReading(project, disk)
