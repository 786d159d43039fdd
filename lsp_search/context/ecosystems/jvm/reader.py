"""A Maven or Gradle project.

Neither says where an artifact comes from. It counts as public only if it is well known, or if Maven's local
repository has noted that it was fetched from Maven Central or an open mirror of it.
"""

import re
import zipfile
from functools import lru_cache

from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join, peek
from lsp_search.context.ecosystems.jvm.artifacts import Build, folder_in_repository, likely_modules
from lsp_search.context.ecosystems.jvm.gradle import read_gradle
from lsp_search.context.ecosystems.jvm.maven import read_pom
from lsp_search.context.formats import xml
from lsp_search.context.origins import make_package, origin_of
from lsp_search.context.project import Project, first_version, standard_library
from lsp_search.context.stack import Origin, Package

_NOTED_ID = re.compile(r">([^=\n]+)=")


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    repository = disk.home(".m2", "repository")
    build = Build()
    if folder:
        is_maven = disk.exists(join(folder, "pom.xml"))
        build = read_pom(disk, folder, repository) if is_maven else read_gradle(disk, folder)
    public_ids = _public_repositories(disk, build) if disk.exists(repository) else set()
    gradle_store = join(disk.folder("GRADLE_USER_HOME", ".gradle"), "caches", "modules-2", "files-2.1")

    def package(name: str, version: str | None) -> Package:
        group, _, artifact = name.partition(":")
        origin: Origin = "workspace" if group == build.group else "unknown"
        modules: tuple[str, ...] = ()
        if version and origin != "workspace":
            stored = join(repository, folder_in_repository(name, version))
            if public_ids.intersection(_NOTED_ID.findall(peek(join(stored, "_remote.repositories")))):
                origin = "registry"
            if name in build.direct:
                cached = join(gradle_store, group, artifact, version)
                folders = [stored, *(join(cached, digest) for digest in disk.names(cached))]
                jars = filter(disk.exists, (join(folder, f"{artifact}-{version}.jar") for folder in folders))
                modules = next(map(_java_packages, jars), ())
        return make_package(
            "maven",
            name,
            version,
            origin,
            direct=name in build.direct,
            development=name in build.for_tests,
            modules=modules or likely_modules(name),
        )

    pinned = disk.text(disk.nearest(folder, ".java-version")) if folder else None
    java = first_version(build.versions.get("java"), pinned)
    java = java.removeprefix("1.") if java else None
    packages = tuple(package(name, version) for name, version in (build.transitive | build.direct).items())
    private_groups = [package.name.partition(":")[0] for package in packages if not package.public]
    return Project(
        dependencies=packages,
        standard=standard_library("maven", "java", java),
        language_versions=build.versions | {"java": java},
        own_modules=[build.group] if build.group else [],
        own_names=[*build.names, *private_groups, *(build.group or "").split(".")[1:]],
    )


def _public_repositories(disk: Disk, build: Build) -> set[str]:
    """Their ids. A company's repository is often given the id `central`, in a POM or in settings.xml."""
    addresses = list(build.repositories.items())
    path = disk.home(".m2", "settings.xml")
    if (root := disk.parse(path, xml)) is not None:
        entries = (*root.iter("mirror"), *root.iter("repository"))
        addresses += [
            ((entry.findtext("id") or "").strip(), entry.findtext("url") or "") for entry in entries
        ]
    private = {name for name, url in addresses if origin_of(url.strip()) != "registry"}
    return set() if path in disk.broken else {"central", *(name for name, _ in addresses)} - private


@lru_cache(maxsize=1024)  # a stored release never changes
def _java_packages(jar: str) -> tuple[str, ...]:
    """The outermost ones that have classes."""
    try:
        with zipfile.ZipFile(jar) as archive:
            folders = {name.rpartition("/")[0] for name in archive.namelist() if name.endswith(".class")}
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return ()
    outermost: list[str] = []
    for folder in sorted(f"{folder}/" for folder in folders if folder and "-" not in folder):
        if not (outermost and folder.startswith(outermost[-1])):
            outermost.append(folder)
    return tuple(folder[:-1].replace("/", ".") for folder in outermost)
