"""What a Gradle build spells out, with its version catalogue and lockfile. The script is never run."""

import re

from lsp_search.context.disk import Disk, join
from lsp_search.context.ecosystems.jvm.artifacts import Build, exact, version_in_step
from lsp_search.context.ecosystems.jvm.catalogues import read_catalogues

_COMMENT = re.compile(r"""("[^"\n]*+"|'[^'\n]*+')|//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_COORDINATES = re.compile(
    r"""(?<!classpath)(?<!classpath )[( ]\s?["']([\w.-]++:[\w.-]++)(?::([^"':@\n]++)[^"'\n]*+)?["']"""
)
_NAMED_PARTS = re.compile(
    r"""\bgroup\s*[:=]\s*["']([\w.-]+)["'],\s*name\s*[:=]\s*["']([\w.-]+)["'](?:,\s*version\s*[:=]\s*["']([^"'\n]+))?"""
)
_ASSIGNMENT = re.compile(r"""(?<![\w.])([\w.]++)(?:\s*+=|["'],)\s*+["']([^"'\n]*+)["']""")
_PROPERTY_LINE = re.compile(r"^[ \t]*+([\w.]++)[ \t]*+=[ \t]*+(\S+)", re.MULTILINE)
_VARIABLE = re.compile(r"\$\{?([\w.]+)\}?")
_CATALOGUE_USE = re.compile(r"(?<![\w.])\w++\.[\w.]++")
_PLUGIN = re.compile(r"""\b(id|kotlin)[ (]+["']([\w.-]+)["']\)?\s+version[ (]+["']([^"'\n]+)""")
_JAVA = re.compile(
    r"(?:LanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_|sourceCompatibility = .??)(\d[\d._]*)"
)
_TEST_LINE = re.compile(r"\b(?:test|androidTest)[A-Z].*")
_LOCKED = re.compile(r"^([\w.-]+:[\w.-]+):([^=\s]+)", re.MULTILINE)
_INCLUDED = re.compile(r"""["']:?([\w:-]+)["']""")


def read_gradle(disk: Disk, folder: str) -> Build:
    settings_file = disk.nearest(folder, "settings.gradle.kts", "settings.gradle")
    top = join(settings_file, "..") if settings_file else folder
    script, shared = _script(disk, folder, "build"), _script(disk, top, "build")
    settings = _script(disk, top, "settings")
    values: dict[str, str] = {}
    for holder in (top, folder):
        values |= _PROPERTY_LINE.findall(disk.text(join(holder, "gradle.properties")))
    values |= {
        key.removeprefix("ext."): value for key, value in _ASSIGNMENT.findall(settings + shared + script)
    }

    def resolved(version: str) -> str | None:
        return exact(_VARIABLE.sub(lambda found: values.get(found[1].rpartition(".")[2], found[0]), version))

    def dependencies(text: str) -> dict[str, str | None]:
        found = {name: resolved(version) for name, version in _COORDINATES.findall(text)}
        found |= {f"{group}:{name}": resolved(version) for group, name, version in _NAMED_PARTS.findall(text)}
        for alias in _CATALOGUE_USE.findall(text):
            found |= catalogue.get(alias.removesuffix(".get"), {}) if ".versions." not in alias else {}
        return found

    catalogue = read_catalogues(disk, top, settings)
    direct = dependencies(script)
    plugins = {
        f"org.jetbrains.kotlin.{name}" if call == "kotlin" else name: resolved(version)
        for call, name, version in _PLUGIN.findall(settings + shared + script)
    }
    by_group = plugins | {name.partition(":")[0]: v for name, v in direct.items() if name.endswith("-bom")}
    locked: dict[str, str | None] = dict(_LOCKED.findall(disk.text(join(folder, "gradle.lockfile"))))
    java = _JAVA.search(script + shared)
    kotlin = (version for name, version in plugins.items() if name.startswith("org.jetbrains.kotlin."))
    members = (name for line in settings.split("\n") if "include" in line for name in _INCLUDED.findall(line))
    return Build(
        group=values.get("group") or values.get("namespace") or values.get("applicationId"),
        names=[values.get("rootProject.name", ""), *(name.rpartition(":")[2] for name in members)],
        direct={name: locked.get(name) or v or version_in_step(name, by_group) for name, v in direct.items()},
        for_tests=direct.keys() - dependencies(_TEST_LINE.sub("", script)).keys(),
        transitive=locked,
        versions={
            "java": java[1].replace("_", ".") if java else None,
            "kotlin": next(kotlin, None) or catalogue.get("libs.versions.kotlin", {}).get(""),
        },
    )


def _script(disk: Disk, folder: str, stem: str) -> str:
    text = disk.text(join(folder, f"{stem}.gradle.kts")) or disk.text(join(folder, f"{stem}.gradle"))
    return _COMMENT.sub(lambda found: found[1] or "", text) + "\n"
