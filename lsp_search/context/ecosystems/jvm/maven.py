"""pom.xml, with what it inherits from its parents and imports from bills of materials."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lsp_search.context.disk import Disk, join
from lsp_search.context.ecosystems.jvm.artifacts import Build, exact, folder_in_repository, version_in_step
from lsp_search.context.formats import xml

MAX_POMS = 60  # parents and imports read for one project
_MAX_VALUE = 200  # so that properties that name each other cannot grow without end
_PROPERTY = re.compile(r"\$\{([^${}]+)\}")
_JAVA_PROPERTIES = (
    "maven.compiler.release",
    "java.version",
    "maven.compiler.source",
    "maven.compiler.target",
)


class _PomChain(NamedTuple):
    """A POM and its parents, the nearest first."""

    poms: list[Element]
    properties: dict[str, str]

    def expand(self, text: str) -> str:
        for _ in range(5):
            text = _PROPERTY.sub(lambda found: self.properties.get(found[1], found[0]), text[:_MAX_VALUE])
        return text

    def entries(self, path: str) -> list[tuple[str, str, Element]]:
        """The name, version and element of each dependency."""
        found = (element for pom in self.poms for element in pom.iterfind(path))
        return [
            (self.expand(_name(element)), self.expand(_text(element, "version")), element)
            for element in found
        ]


class _PomReader:
    def __init__(self, disk: Disk, repository: str) -> None:
        self._disk, self._repository, self._left = disk, repository, MAX_POMS

    def model(self, path: str) -> _PomChain:
        poms: list[Element] = []
        pom = self._pom(path)
        while pom is not None:
            poms.append(pom)
            if (parent := pom.find("parent")) is None:
                break
            local = join(path, "..", _text(parent, "relativePath") or "..")
            path = local if local.endswith(".xml") else join(local, "pom.xml")
            pom = self._pom(path)
            if pom is None or _text(pom, "artifactId") != _text(parent, "artifactId"):
                pom = self._pom(path := self._stored(_name(parent), _text(parent, "version")))
        properties = {
            p.tag: (p.text or "").strip() for pom in reversed(poms) for p in pom.iterfind("properties/*")
        }
        for pom in poms[:1]:
            for key in ("groupId", "version"):
                properties[f"project.parent.{key}"] = inherited = _text(pom, f"parent/{key}")
                properties[f"project.{key}"] = _text(pom, key) or inherited
        return _PomChain(poms, properties)

    def managed(self, model: _PomChain, names: set[str]) -> dict[str, str]:
        """The versions that dependencyManagement gives to these."""
        entries = model.entries("dependencyManagement/dependencies/dependency")
        versions = {name: version for name, version, _ in reversed(entries) if name in names}
        families = [
            (name, version) for name, version, element in entries if _text(element, "scope") == "import"
        ]
        for name, version in families:
            if missing := names - versions.keys():
                versions |= self.managed(self.model(self._stored(name, version)), missing)
        families += [(name, version) for name, version, _ in model.entries("parent")]
        by_group: dict[str, str | None] = {name.partition(":")[0]: v for name, v in reversed(families)}
        return {name: v for name in names if (v := version_in_step(name, by_group))} | versions

    def _stored(self, name: str, version: str) -> str:
        return join(
            self._repository, folder_in_repository(name, version), f"{name.partition(':')[2]}-{version}.pom"
        )

    def _pom(self, path: str) -> Element | None:
        if self._left <= 0 or (pom := self._disk.parse(path, xml)) is None:
            return None
        self._left -= 1
        return pom


def read_pom(disk: Disk, folder: str, repository: str) -> Build:
    reader = _PomReader(disk, repository)
    model = reader.model(join(folder, "pom.xml"))
    if not model.poms:
        return Build()
    entries = model.entries("dependencies/dependency")
    wanted = {name: version for name, version, _ in reversed(entries)}
    managed = reader.managed(model, {name for name, version in wanted.items() if not version})
    java = (exact(model.expand(model.properties.get(name, ""))) for name in _JAVA_PROPERTIES)
    modules = [(module.text or "").strip() for pom in model.poms for module in pom.iterfind("modules/module")]
    return Build(
        group=model.properties["project.groupId"],
        names=[_text(model.poms[0], "artifactId"), *modules],
        direct={name: exact(version or managed.get(name)) for name, version in reversed(wanted.items())},
        for_tests={name for name, _, element in entries if _text(element, "scope") == "test"},
        repositories={
            _text(entry, "id"): model.expand(_text(entry, "url"))
            for pom in reversed(model.poms)
            for entry in pom.iterfind(".//repositories/repository")
        },
        versions={
            "java": next(filter(None, java), None),
            "kotlin": exact(model.properties.get("kotlin.version")),
        },
    )


def _name(element: Element) -> str:
    return f"{_text(element, 'groupId')}:{_text(element, 'artifactId')}"


def _text(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()
