"""A Maven or Gradle project.

Neither says where an artifact comes from. It counts as public only if it is well known, or if Maven's local
repository has noted that it was fetched from Maven Central.
"""

from lsp_search.common.settings import Settings
from lsp_search.context.disk import Disk, join, peek
from lsp_search.context.ecosystems.jvm.artifacts import Build, folder_in_repository
from lsp_search.context.ecosystems.jvm.gradle import read_gradle
from lsp_search.context.ecosystems.jvm.maven import read_pom
from lsp_search.context.origins import make_package
from lsp_search.context.project import Project, first_version, standard_library
from lsp_search.context.stack import Origin, Package


def read(disk: Disk, folder: str | None, settings: Settings) -> Project:
    repository = disk.home(".m2", "repository")
    build = Build()
    if folder:
        is_maven = disk.exists(join(folder, "pom.xml"))
        build = read_pom(disk, folder, repository) if is_maven else read_gradle(disk, folder)
    # A company's proxy is often given the id `central` too.
    trusts_notes = disk.exists(repository) and "<id>central<" not in disk.text(
        disk.home(".m2", "settings.xml")
    )

    def package(name: str, version: str | None) -> Package:
        group, _, artifact = name.partition(":")
        origin: Origin = "unknown"
        if group == build.group:
            origin = "workspace"
        elif version and trusts_notes:
            notes = peek(join(repository, folder_in_repository(name, version), "_remote.repositories"))
            origin = "registry" if ">central=" in notes else "unknown"
        # `com.fasterxml.jackson.core:jackson-databind` is imported as `com.fasterxml.jackson.databind`.
        topic, parent = artifact.rpartition("-")[2], group.rpartition(".")[0]
        modules = (f"{group}.{topic}", *([f"{parent}.{topic}"] if "." in parent else []), group)
        return make_package(
            "maven",
            name,
            version,
            origin,
            direct=name in build.direct,
            development=name in build.for_tests,
            modules=modules,
        )

    pinned = disk.text(disk.nearest(folder, ".java-version")) if folder else None
    java = first_version(build.versions.get("java"), pinned)
    java = java.removeprefix("1.") if java else None
    return Project(
        dependencies=tuple(
            package(name, version) for name, version in (build.transitive | build.direct).items()
        ),
        standard=standard_library("maven", "java", java),
        language_versions=build.versions | {"java": java},
        own_modules=[build.group] if build.group else [],
        own_names=[*build.names, *(build.group or "").split(".")[1:]],
    )
