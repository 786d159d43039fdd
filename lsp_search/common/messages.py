"""Text for people, kept apart from its language until it is shown.

English is written in place, as `message("Found {count} pages", count=3)`. Each other language is a folder of
TOML files under `locales/` that map the English template to its translation.
"""

import os
from functools import cache
from pathlib import Path
from typing import Literal

import rtoml
from msgspec import Struct

Locale = Literal["en", "zh-CN"]
LOCALES = Path(__file__).with_name("locales")


class Message(Struct, frozen=True):
    """Plain text, never markup: whoever shows it escapes it."""

    template: str
    values: "dict[str, str | int | Message]" = {}

    def translate(self, locale: str) -> str:
        template = catalogue(locale).get(self.template, self.template)
        return template.format_map(
            {k: v.translate(locale) if isinstance(v, Message) else v for k, v in self.values.items()}
        )

    def __str__(self) -> str:
        return self.translate("en")


def message(template: str, /, **values: "str | int | Message") -> Message:
    """The template must be a literal, so that a test can check the catalogues against the source."""
    return Message(template, values)


@cache
def catalogue(locale: str) -> dict[str, str]:
    entries: dict[str, str] = {}
    for path in sorted((LOCALES / locale).glob("*.toml")):
        entries |= rtoml.loads(path.read_text(encoding="utf-8"))
    return entries


def locale_for(language_tag: str | None) -> Locale:
    """The locale that serves an editor's or a shell's language, such as `zh-cn` or `zh_CN.UTF-8`."""
    return "zh-CN" if (language_tag or "").lower().startswith("zh") else "en"


def shell_locale() -> Locale:
    return locale_for(os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG"))


def duration(seconds: float) -> Message:
    if seconds < 120:
        return message("{count} s", count=int(seconds))
    if seconds < 2 * 3600:
        return message("{count} min", count=int(seconds / 60))
    if seconds < 2 * 86400:
        return message("{count} h", count=int(seconds / 3600))
    return message("{count} days", count=int(seconds / 86400))
