"""Builds the Settings from their layers: the user's file, then variables, then the editor or arguments."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec
import rtoml
from msgspec.structs import FieldInfo

from lsp_search.common.messages import Message, message
from lsp_search.common.settings import ENDPOINT_NAMES, SOURCE_NAMES, Settings

SECTION = "lspSearch"
MAX_FILE_BYTES = 1024 * 1024
_PREFIX = "LSP_SEARCH_"
_PRIVACY = ("offline", "privatewords")
# The default of one of these would send queries along a route that the user chose to avoid.
_ROUTES = ("proxy", "endpoints")
_BING_KEY = "bingapikey"
_KEYWORDS = ("sources", "fallbacks", "fetch_provider", "sites")


def _plain(name: str) -> str:
    """`maxResults`, `max_results` and `MAX_RESULTS` are one name."""
    return re.sub("[_-]", "", name).lower()


_FIELDS = {_plain(f.name): f for f in msgspec.structs.fields(Settings) if f.name != "sources_listed"}


class Configuration(msgspec.Struct, frozen=True):
    settings: Settings
    problems: tuple[Message, ...]


def load(file: Path, *layers: object) -> Configuration:
    """A layer is a table, a TOML file, or a Message that says why it is missing.

    The files come first, then the variables, then the tables. Later layers win, but privacy takes the
    strictest of all. A broken value is named and left out.
    """
    variables = {k.removeprefix(_PREFIX): v for k, v in os.environ.items() if k.startswith(_PREFIX)}
    # Other variables may share the prefix, as those of the benchmarks do.
    variables = {k: v for k, v in variables.items() if _plain(k) == _BING_KEY or _meant(k)}
    builder = _Builder()
    files = [builder.read(layer, layer is not file) for layer in (file, *layers) if isinstance(layer, Path)]
    for layer in (*files, variables, *(layer for layer in layers if not isinstance(layer, Path))):
        builder.add(layer)
    return builder.build()


def unknown_source(name: object) -> Message:
    return message(
        'Unknown source "{name}". The sources are {known}.', name=str(name), known=", ".join(SOURCE_NAMES)
    )


class _Builder:
    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._problems: list[Message] = []
        self._privacy_unreadable = False

    def read(self, file: Path, is_required: bool) -> object:
        try:
            if file.stat().st_size <= MAX_FILE_BYTES:
                return rtoml.loads(file.read_text(encoding="utf-8-sig"))
            problem = message("{file} is larger than 1 MB.", file=str(file))
        except (FileNotFoundError, NotADirectoryError):
            is_broken_link = any(path.is_symlink() and not path.exists() for path in (file, *file.parents))
            if not (is_required or is_broken_link):
                return None
            problem = message("{file} is gone, or is a link to nothing.", file=str(file))
        except (OSError, ValueError, RecursionError) as error:
            problem = message(
                "{file} cannot be read as UTF-8 TOML: {cause}.", file=str(file), cause=str(error)
            )
        self._report(problem, risky=True)
        return None

    def add(self, layer: object) -> None:
        if isinstance(layer, Mapping):
            for name, value in layer.items():
                if _plain(name) == _plain(SECTION):
                    self.add(value)
                elif value not in (None, ""):
                    self._set(name.removeprefix(f"{SECTION}."), value)
        elif isinstance(layer, Message):
            self._report(layer, risky=True)
        elif layer:  # an empty Lua table arrives as a list
            self._report(message("The settings must be an object of names and values."), risky=True)

    def build(self) -> Configuration:
        if self._privacy_unreadable:
            self._values["offline"] = True
            self._problems.append(message("Staying offline until that is fixed, to keep your privacy."))
        settings = Settings(**self._values, sources_listed="sources" in self._values)
        return Configuration(settings, tuple(self._problems))

    def _set(self, name: str, written: object) -> None:
        field = _FIELDS.get(_plain(name))
        if field is None:
            self._report_unknown(name, written)
            return
        try:
            value = self._convert(field, written)
            msgspec.json.encode(value)  # fails on a lone surrogate, as every later use of it would
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            self._report_invalid(field, field.encode_name, error)
            if field.name == "fetch_provider":
                self._values[field.name] = "off"
            return
        earlier = self._values.get(field.name)
        if earlier and (field.name == "offline" or isinstance(value, dict)):
            value = earlier | value
        elif earlier and field.name == "private_words":
            value = tuple(dict.fromkeys(earlier + value))
        self._values[field.name] = value

    def _convert(self, field: FieldInfo, value: Any) -> Any:
        """A list or table keeps its good entries. Text may stand for any type, as it must in a variable."""
        if isinstance(field.default, tuple):
            if isinstance(value, str):
                value = msgspec.json.decode(value) if value.startswith("[") else value.split(",")
            items = msgspec.convert([] if value == {} else value, list[Any])
            return tuple(dict.fromkeys(good for item in items for good in self._item(field, item)))
        if field.default_factory is dict:
            value = msgspec.json.decode(value) if isinstance(value, str) else value
            entries = msgspec.convert({} if value == [] else value, dict[str, Any])
            return {
                k: v for name, entry in entries.items() for k, v in self._entry(field, name, entry).items()
            }
        return msgspec.convert(_tidy(field, value), field.type, strict=False)

    def _item(self, field: FieldInfo, item: object) -> Any:
        item = _tidy(field, item)
        try:
            return msgspec.convert([item] if item != "" else [], field.type)
        except msgspec.ValidationError as error:
            if field.name in ("sources", "fallbacks"):
                self._report(unknown_source(item))
            else:
                self._report_invalid(field, field.encode_name, error)
            return ()

    def _entry(self, field: FieldInfo, name: str, value: object) -> Any:
        # In TOML, whatever follows a [table] line belongs to that table. But a package may be named `sites`.
        if _plain(name) in (_PRIVACY + _ROUTES if field.name == "guides" else _FIELDS):
            self._report(
                message("The setting {name} must come before [{table}].", name=name, table=field.encode_name),
                risky=_plain(name) in _PRIVACY + _ROUTES,
            )
        elif field.name == "endpoints" and name.lower() not in ENDPOINT_NAMES:
            self._report(unknown_source(name))
        else:
            try:
                return msgspec.convert({name.lower(): _tidy(field, value)}, field.type)
            except msgspec.ValidationError as error:
                self._report_invalid(field, f'{field.encode_name}."{name}"', error)
        return {}

    def _report_invalid(self, field: FieldInfo, name: str, error: Exception) -> None:
        self._report(
            message(
                "The setting {name} is invalid: {cause}.", name=name, cause=str(error).split(" - at ")[0]
            ),
            risky=_plain(field.name) in _PRIVACY + _ROUTES,
        )

    def _report_unknown(self, name: str, value: object) -> None:
        if _plain(name) == _BING_KEY:
            self._report(
                message("bingApiKey is not used: Bing's keyed API is gone, and Bing needs no key here.")
            )
        elif meant := _meant(name):
            self._report(
                message("Unknown setting {name}. Did you mean {meant}?", name=name, meant=meant.encode_name),
                risky=_plain(meant.name) in _PRIVACY + _ROUTES,
            )
        else:
            hides_privacy = isinstance(value, Mapping) and any(_plain(key) in _PRIVACY for key in value)
            self._report(message("Unknown setting {name}.", name=name), risky=hides_privacy)

    def _report(self, problem: Message, *, risky: bool = False) -> None:
        if problem not in self._problems:
            self._problems.append(problem)
        self._privacy_unreadable |= risky


def _meant(name: str) -> FieldInfo | None:
    """The setting with this name, or nearly this name."""
    if _plain(name) in _FIELDS:
        return _FIELDS[_plain(name)]
    return next((_FIELDS[close] for close in get_close_matches(_plain(name), _FIELDS, n=1, cutoff=0.8)), None)


def _tidy(field: FieldInfo, value: object) -> object:
    if not isinstance(value, str):
        return value
    if field.name == "locale":
        return {"en": "en", "zh": "zh-CN"}.get(value.strip()[:2].lower(), value)
    return value.strip().lower() if field.name in _KEYWORDS else value.strip()


def holds_settings(table: object) -> bool:
    """Editors also send notice of other programs' settings."""
    return isinstance(table, Mapping) and any(name == SECTION or _plain(name) in _FIELDS for name in table)
