"""What Maven and Gradle builds have in common."""

from dataclasses import dataclass, field


@dataclass
class Build:
    group: str | None = None
    names: list[str] = field(default_factory=list)  # of the project and its modules
    direct: dict[str, str | None] = field(default_factory=dict)  # `group:artifact` to version
    for_tests: set[str] = field(default_factory=set)
    transitive: dict[str, str | None] = field(default_factory=dict)
    versions: dict[str, str | None] = field(default_factory=dict)  # of the languages


def exact(version: str | None) -> str | None:
    """None for a range, or a variable that was not found."""
    is_exact = version and version[0].isdigit() and not any(sign in version for sign in "$+,[(")
    return version if is_exact else None


def folder_in_repository(name: str, version: str) -> str:
    group, _, artifact = name.partition(":")
    return f"{group.replace('.', '/')}/{artifact}/{version}"
