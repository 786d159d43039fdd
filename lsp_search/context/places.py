"""Finds the project that a folder belongs to, and its language."""

from collections import Counter
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lsp_search.context.disk import join, listing, matching, names_in, upwards
from lsp_search.context.languages import Language, language_for
from lsp_search.known.ecosystems import BY_NAME, Ecosystem

_SAMPLED_FILES = 400  # to tell the language of a folder
_NOT_SOURCE = {"node_modules", "vendor", "venv", "env", "target", "build", "dist", "site-packages"}
_NOT_APPS = {"docs", "doc", "examples", "example", "tests", "test", "fixtures", "templates"}
_SEARCHED_FOLDERS = 100  # for the apps of a repository


class Place(NamedTuple):
    """Buffers of one app have the same place."""

    ecosystem: Ecosystem
    folder: str | None  # of the nearest manifest, else of the file
    manifest: str | None

    @property
    def root(self) -> str | None:
        return self.folder if self.manifest else None


def place_of(ecosystem: Ecosystem, folder: str | None) -> Place:
    if folder is not None and ecosystem in BY_NAME:
        for parent in upwards(folder):
            if manifest := _manifest_in(parent, ecosystem):
                return Place(ecosystem, parent, manifest)
    return Place(ecosystem, folder, None)


def main_language(folder: str) -> Language:
    """Of the project around a folder: that of its manifest, and among several that of most of its files."""
    for parent in upwards(folder):
        if found := [ecosystem for ecosystem in BY_NAME if _manifest_in(parent, ecosystem)]:
            return language_among(found, parent)
    return next(iter(_languages_in(folder)), language_for(""))


def language_among(ecosystems: list[Ecosystem], folder: str) -> Language:
    usual = language_for(BY_NAME[ecosystems[0]].languages[0])
    if ecosystems in (["python"], ["cargo"], ["go"]):
        return usual
    return next((language for language in _languages_in(folder) if language.ecosystem in ecosystems), usual)


def apps_at(folder: str) -> list[Place]:
    """The projects around a folder and, if it is the top of one or of a repository, those just inside it."""
    around = [place for ecosystem in BY_NAME if (place := place_of(ecosystem, folder)).manifest]
    is_top = ".git" in listing(folder) or any(place.folder == folder for place in around)
    children = _subfolders(folder) if is_top and Path(folder) != Path.home() else []
    inside = islice(chain(children, chain.from_iterable(map(_subfolders, children))), _SEARCHED_FOLDERS)
    return around + [
        Place(ecosystem, inner, manifest)
        for inner in inside
        for ecosystem in BY_NAME
        if (manifest := _manifest_in(inner, ecosystem))
    ]


def _subfolders(folder: str) -> list[str]:
    names = sorted(name for name in listing(folder) - _NOT_SOURCE - _NOT_APPS if "." not in name)
    return [path for name in names[:_SEARCHED_FOLDERS] if listing(path := join(folder, name))]


def _manifest_in(folder: str, ecosystem: Ecosystem) -> str | None:
    names = listing(folder)
    for pattern in BY_NAME[ecosystem].manifests.split():
        if pattern in names:
            return pattern
        inner, slash, pattern = pattern.rpartition("/")
        may_match = "*" in pattern and (not inner or inner in names)
        if may_match and (found := matching(join(folder, inner), pattern)):
            return inner + slash + found[0]
    return None


def _languages_in(folder: str) -> list[Language]:
    """The programming languages of the files nearest to a folder, the most used first."""
    pending, files, has_environment = [folder], list[str](), False
    for current in islice(pending, _SAMPLED_FILES):
        names = names_in(current)
        if "pyvenv.cfg" in names or "conda-meta" in names:  # its scripts are not the user's
            has_environment = True
            continue
        for name in sorted(names)[:_SAMPLED_FILES]:
            if "env" in name and "pyvenv.cfg" in listing(join(current, name)):
                has_environment = True
            elif "." in name[1:]:
                files.append(name)
            elif name[0] != "." and name not in _NOT_SOURCE:
                pending.append(join(current, name))
        if len(files) >= _SAMPLED_FILES:
            break
    counts = Counter(language_for("", Path(name)).name for name in files)
    ranked = [name for name, _ in counts.most_common()] + ["python"] * has_environment
    languages = map(language_for, ranked)
    return [language for language in languages if language.is_code and language.name not in ("html", "css")]
