"""What Maven and Gradle builds have in common."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from lsp_search.context.stack import Package
from lsp_search.known.technologies import Technology, for_package

# Of an artifact's name, these name no topic of their own.
_PLAIN_PARTS = {"core", "api", "runtime", "jvm", "ktx", "java", "android", "compose"}


@dataclass
class Build:
    group: str | None = None
    names: list[str] = field(default_factory=list)  # of the project and its modules
    direct: dict[str, str | None] = field(default_factory=dict)  # `group:artifact` to version
    for_tests: set[str] = field(default_factory=set)
    transitive: dict[str, str | None] = field(default_factory=dict)
    versions: dict[str, str | None] = field(default_factory=dict)  # of the languages
    repositories: dict[str, str] = field(default_factory=dict)  # addresses, by id


def exact(version: str | None) -> str | None:
    """None for a range, or a variable that was not found."""
    is_exact = version and version[0].isdigit() and not any(sign in version for sign in "$+,[(")
    return version if is_exact else None


def folder_in_repository(name: str, version: str) -> str:
    group, _, artifact = name.partition(":")
    return f"{group.replace('.', '/')}/{artifact}/{version}"


def version_in_step(name: str, by_group: dict[str, str | None]) -> str | None:
    """The version of its group's parent, plugin or bill of materials, if the group is released as one.

    Many are not: Spring Cloud's bill is 2024.0.0, and none of its artifacts has that version.
    """
    known = for_package("maven", name)
    return by_group.get(name.partition(":")[0]) if known and known.is_lockstep else None


def likely_modules(name: str) -> tuple[str, ...]:
    """The Java packages that an artifact's name spells out."""
    group, _, artifact = name.partition(":")
    topic = f"{group}.{artifact.rpartition('-')[2]}"
    return (topic, group) if _words(artifact) - _PLAIN_PARTS <= _words(group) else (topic,)


def named_by(module: str, known: Technology, artifacts: Iterable[Package]) -> Package | None:
    """Of a technology's artifacts, the one whose whole name is in an import: `spring-jdbc`, `commons-io`."""
    spelt = _words(f"{module}.{known.name}")

    def words(package: Package) -> set[str]:
        group, _, artifact = package.name.partition(":")
        every = _words(artifact)
        own = every - _PLAIN_PARTS if len(every - _PLAIN_PARTS) > 1 else every
        # `androidx.test:core` is not `androidx.core`.
        return own | (_words(group) - _PLAIN_PARTS) if group.startswith(known.imports) else own

    return max((p for p in artifacts if words(p) <= spelt), key=lambda p: len(words(p)), default=None)


def _words(name: str) -> set[str]:
    return set(re.split(r"[-._]", name.lower()))
