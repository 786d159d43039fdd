"""The open buffers, and the Stack of any place in them or on disk."""

import os
import re
import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.context.buffer import ParsedBuffer
from lsp_search.context.languages import Language, language_for
from lsp_search.context.libraries import ImportResolver
from lsp_search.context.places import Place, apps_at, language_among, main_language, place_of
from lsp_search.context.project import Project
from lsp_search.context.project_cache import ProjectCache
from lsp_search.context.references import CursorReference
from lsp_search.context.stack import Stack, Subject, Weight
from lsp_search.context.stack_builder import StackBuilder
from lsp_search.known.ecosystems import BY_NAME
from lsp_search.known.technologies import for_package, mentioned

Position = tuple[int, int]  # line, code point
_QUESTION_REACH = 1000  # characters in which a question may name its language
_FILE_AT_LINE = re.compile(r'\w\.[a-z]+(?=[:(]\d|", line )')
_READ_APPS = 10
TREE_BUDGET = 400_000  # characters of the recent buffers whose syntax trees are kept


class Session:
    """`open`, `change`, `close` and `touch` only record. The rest does the work, on any number of threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # never held over work
        self._buffers: OrderedDict[str, ParsedBuffer] = OrderedDict()  # the most recently used first
        self._projects = ProjectCache()

    def open(
        self, key: str, path: Path | None, language_id: str, text: str, workspace: Path | None = None
    ) -> None:
        """The cells of a notebook each have a key, and share its path. `workspace` is for the untitled."""
        self._add(key, ParsedBuffer(path, language_id, text, workspace))

    def open_file(self, path: Path) -> None:
        """For a caller with no editor. Unlike `open`, it reads the disk."""
        self._add(str(path), ParsedBuffer.from_disk(path))

    def change(self, key: str, text: Callable[[], str]) -> None:
        """The text is asked for when it is next needed, so a run of edits is put together once."""
        if buffer := self._buffers.get(key):
            buffer.change(text)
            self.touch(key)

    def close(self, key: str) -> None:
        with self._lock:
            self._buffers.pop(key, None)

    def touch(self, key: str) -> None:
        with self._lock:
            if key in self._buffers:
                self._buffers.move_to_end(key, last=False)

    def stack(
        self,
        key: str | None,
        path: Path | None,
        position: Position | None,
        settings: Settings,
        question: str = "",
    ) -> Stack:
        """Of an open buffer, else of a file or folder on disk, else of the buffer that was used last.

        A place with no language takes the one that the question names. With no question, any name under the
        cursor may be asked about, and not only a member.
        """
        buffers = self._recent()
        current = self._buffers.get(key) if key else None
        if current is None and path is not None:
            file = str(path.absolute())
            if os.path.isdir(file):  # noqa: PTH112 (pathlib raises on a name that is too long or forbidden)
                return self._folder_stack(file, _window(buffers, settings.context_window), settings, question)
            current = next((b for b in buffers if b.file == file), None) or ParsedBuffer.from_disk(path)
        if current is None and not buffers:
            return self._folder_stack(None, [], settings, question)
        current = current or buffers[0]
        window = _window([current, *(b for b in buffers if b is not current)], settings.context_window)
        stack = self._file_stack(window, position, settings, question)
        _drop_trees(current, buffers)
        return stack

    def subject_at(self, key: str, position: Position, settings: Settings) -> Subject | None:
        if (buffer := self._buffers.get(key)) is None:
            return None
        reference, buffers = buffer.reference_at(*position), self._recent()
        _drop_trees(buffer, buffers)
        if reference is None or not (reference.imported or reference.parts):
            return None
        reading = self._projects.read(self._place(buffer), buffer.language, settings, hurry=True)
        return _subject(reference, _window([buffer, *buffers], 1)[0], reading.project)

    def _add(self, key: str, buffer: ParsedBuffer) -> None:
        with self._lock:
            self._buffers[key] = buffer
            self._buffers.move_to_end(key, last=False)

    def _recent(self) -> list[ParsedBuffer]:
        with self._lock:
            return list(self._buffers.values())

    def _place(self, buffer: ParsedBuffer) -> Place:
        """A dependency's file, opened by "go to definition", is seen from the project that uses it."""
        held = self._projects.holder(buffer.file) if buffer.file else None
        if held and held[0].ecosystem == buffer.language.ecosystem:
            return held[0]
        place = place_of(buffer.language.ecosystem, buffer.folder)
        if buffer.file or place.manifest:
            return place
        # An untitled buffer in a workspace of several apps goes with the one that was used last.
        related = (b for b in self._recent() if b.file and b.language.ecosystem == place.ecosystem)
        return next((other for other in map(self._place, related) if other.manifest), place)

    def _file_stack(
        self, window: list[list[ParsedBuffer]], position: Position | None, settings: Settings, question: str
    ) -> Stack:
        cells, current = window[0], window[0][0]
        language = current.contents().language
        around = language
        if language.ecosystem == "other" and current.folder:
            around = main_language(current.folder)
        # A README or a Dockerfile is about the project around it. Code in another language is not.
        main = language if language.is_code else around if around.is_code else _asked(question) or around
        place = self._place(current) if main is language else place_of(main.ecosystem, current.folder)
        reading = self._projects.read(place, main, settings)
        builder = StackBuilder(reading.project, reading.disk.problems, question)
        builder.add_language(language, message("the language of {file}", file=current.name))
        if main is not language and place.manifest:
            builder.add_language(main, message("the language of {file}", file=place.manifest), Weight.RECENT)
        elif main is not language and main is not around:
            builder.add_language(main, message("named in the question"), Weight.RECENT)
        if main is not around:
            beside = self._projects.read(place_of(around.ecosystem, current.folder), around, settings)
            builder.add_private(beside.project)
        if current.file and (held := self._projects.holder(current.file)) and not held[1].standard:
            builder.add_package(held[1], message("{file} is part of it", file=current.name), Weight.IMPORTED)
        for cell in cells:
            if cell.language.is_related(language):
                builder.add_current(cell.contents(), cell.path, cell.name)
        self._add_buffers(builder, window, place, main if language.is_code else None, first=1)
        if position is None:
            return builder.finish(language, place.root)
        reference = current.reference_at(*position) or CursorReference()
        subject = _subject(reference, cells, reading.project)
        name = reference.member if question or subject else reference.member or reference.identifier
        stack = builder.finish(language, place.root, subject, name)
        receiver = reference.receiver if reference.member else None
        return _explained(replace(stack, cursor_receiver=receiver), language, name)

    def _folder_stack(
        self, folder: str | None, window: list[list[ParsedBuffer]], settings: Settings, question: str
    ) -> Stack:
        found = main_language(folder) if folder else language_for("")
        language = found if found.is_code else _asked(question) or found
        if not (folder or language.is_code):
            return Stack()
        own = place_of(language.ecosystem, folder)
        reading = around = self._projects.read(own, language, settings)
        place = self._app_asked_about(folder, own, language, question, settings) if folder else own
        is_named = language is not found
        if place != own:
            language, is_named = language_among([place.ecosystem], place.folder or ""), False
            reading = self._projects.read(place, language, settings)
        builder = StackBuilder(reading.project, reading.disk.problems, question)
        evidence = message("the language of {file}", file=place.manifest or Path(folder or "").name)
        builder.add_language(language, message("named in the question") if is_named else evidence)
        builder.add_private(around.project)
        self._add_buffers(builder, window, place, language, first=0)
        # The names of the other apps in the folder are as private as this one's.
        return builder.finish(language, own.root or (folder if place != own else None))

    def _app_asked_about(
        self, folder: str, own: Place, language: Language, question: str, settings: Settings
    ) -> Place:
        """In a folder of several apps: the first that uses a library, or the language, that is named."""
        head = question[:_QUESTION_REACH]
        # `react` and `next` are ordinary words, but less so at the start of a question.
        leading = (for_package(ecosystem, word) for word in head.split()[:1] for ecosystem in BY_NAME)
        named = {tech for tech in (*mentioned(head), *leading) if tech and tech.ecosystem}
        asked = _asked(question)

        def uses_one(place: Place) -> bool:
            direct = self._projects.read(place, language, settings).project.direct
            return any(for_package(package.ecosystem, package.name) in named for package in direct)

        if own.manifest and (not (named or asked) or uses_one(own)):  # spares the search for other apps
            return own
        apps = sorted(apps_at(folder), key=lambda place: place != own)
        likely = [app for app in apps if any(tech.ecosystem == app.ecosystem for tech in named)]
        wanted = (asked.ecosystem if asked else None, own.ecosystem)
        by_language = (place for ecosystem in wanted for place in apps if place.ecosystem == ecosystem)
        return next(filter(uses_one, likely[:_READ_APPS]), None) or next(by_language, own)

    def _add_buffers(
        self,
        builder: StackBuilder,
        window: list[list[ParsedBuffer]],
        place: Place,
        language: Language | None,
        first: int,
    ) -> None:
        """The names of all the user's buffers; from `first` on, the imports of those of the same app."""
        for age, cells in enumerate(window):
            head = cells[0]
            if head.file and self._projects.holder(head.file):
                continue
            for cell in cells:
                builder.add_names(cell.contents())
                if age >= first and language and cell.language.is_related(language) and _is_in(cell, place):
                    builder.add_recent(cell.contents(), cell.path, cell.name)
        if place.manifest:
            builder.add_manifest(place.manifest)


def _asked(question: str) -> Language | None:
    """The language that a question names, else that of a library which it names, else of an error's file."""
    named = [tech for tech in mentioned(question[:_QUESTION_REACH]) if tech.languages]
    if best := max(named, key=lambda tech: tech.kind == "language", default=None):
        return language_for(best.languages[0])
    files = (language_for("", Path(name)) for name in _FILE_AT_LINE.findall(question, 0, _QUESTION_REACH))
    return next((language for language in files if language.is_code), None)


def _explained(stack: Stack, language: Language, name: str | None) -> Stack:
    if stack.subject or stack.cursor_name:
        return stack
    if name:
        problem = message("{name} is one of your own names. Type a query, or select some text.", name=name)
    elif language.grammar:
        problem = message("The cursor is not on a name in the code. Type a query, or select some text.")
    else:
        problem = message("Names are not read from this kind of file. Type a query, or select some text.")
    return replace(stack, cursor_problem=problem)


def _is_in(buffer: ParsedBuffer, place: Place) -> bool:
    own = place_of(place.ecosystem, buffer.folder)
    return own == place or not (own.manifest or place.manifest)


def _window(buffers: list[ParsedBuffer], size: int) -> list[list[ParsedBuffer]]:
    """The first files, each as the list of its buffers: a notebook counts once, however many cells it has."""
    files: dict[object, list[ParsedBuffer]] = {}
    for buffer in dict.fromkeys(buffers):
        if (buffer.file or buffer) in files or len(files) < size:
            files.setdefault(buffer.file or buffer, []).append(buffer)
    return list(files.values())


def _subject(reference: CursorReference, cells: list[ParsedBuffer], project: Project) -> Subject | None:
    contents = cells[0].contents()
    imports = (found for cell in reversed(cells) for found in cell.contents().imports)
    resolver = ImportResolver(project, contents.language, cells[0].path, contents.names)
    return resolver.subject(reference, imports)


def _drop_trees(current: ParsedBuffer, buffers: list[ParsedBuffer]) -> None:
    room = TREE_BUDGET - len(current.text)
    for buffer in buffers:
        if buffer is not current:
            room -= len(buffer.text)
            if room < 0:
                buffer.drop_tree()
