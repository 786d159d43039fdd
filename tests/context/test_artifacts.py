"""An import is credited to an artifact only on evidence, and no version is better than a wrong one."""

import zipfile

import pytest

from tests.context.workspace import Workspace, imported, versions


def coordinates(name):
    tags = ("groupId", "artifactId", "version", "scope")
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in zip(tags, name.split(":"), strict=False))


def dependencies(*names):
    return (
        f"<dependencies>{''.join(f'<dependency>{coordinates(n)}</dependency>' for n in names)}</dependencies>"
    )


def credited(stack):
    return {name: versions(stack)[name] for name in imported(stack)}


def test_spring_s_imports_are_not_those_of_any_artifact_with_its_name(workspace):
    pom = f"""<project><parent>{coordinates("org.springframework.boot:starter-parent:3.3.5")}</parent>
        <dependencyManagement>{dependencies("org.springframework.cloud:bom:2023.0.3:import")}
        </dependencyManagement>
        {dependencies("org.springframework.boot:spring-boot-starter-web", "org.springframework.cloud:config")}
        </project>"""
    stack = workspace.write({"pom.xml": pom}).stack("A.java", "import org.springframework.web.util.UriUtils;")
    assert credited(stack) == {"spring": None, "spring-boot": "3.3.5"}
    assert versions(stack)["config"] is None


@pytest.mark.parametrize(
    ("artifact", "module", "expected"),
    [
        ("org.apache.commons:commons-text:1.9", "org.apache.commons.text.A", {"commons-text": "1.9"}),
        ("org.apache.commons:commons-text:1.9", "org.apache.commons.io.A", {"apache-commons": None}),
        ("commons-io:commons-io:2.16", "org.apache.commons.io.A", {"commons-io": "2.16"}),
        ("org.springframework:spring-core:6.1", "org.springframework.data.A", {"spring": None}),
        ("org.slf4j:slf4j-api:2.0", "org.slf4j.Logger", {"slf4j-api": "2.0"}),
        ("io.ktor:ktor-server-netty:2.3", "io.ktor.http.Url", {"ktor": "2.3"}),
        ("org.junit.jupiter:junit-jupiter:5.10", "org.junit.Test", {"junit": None}),
        ("androidx.test:core:1.6", "androidx.core.view.A", {"android": None}),
        ("org.tea:tea-cups:1.0", "org.tea.pots.Pot", {"org.tea.pots.Pot": None}),
    ],
)
def test_an_import_goes_to_the_artifact_that_it_names(workspace, artifact, module, expected):
    workspace.write({"pom.xml": f"<project>{dependencies(artifact)}</project>"})
    assert credited(workspace.stack("A.kt", f"import {module}")) == expected


@pytest.mark.parametrize(
    ("folder", "address", "is_public"),
    [
        (".m2/repository/org/tea/cups/1.0", "https://repo1.maven.org/maven2", True),
        (".m2/repository/org/tea/cups/1.0", "https://nexus.acme.test", False),
        (".gradle/caches/modules-2/files-2.1/org.tea/cups/1.0/ab", "https://repo1.maven.org", False),
    ],
)
def test_a_stored_jar_shows_its_packages_and_where_it_came_from(workspace, home, folder, address, is_public):
    Workspace(home).write({f"{folder}/_remote.repositories": "cups-1.0.jar>central="})
    with zipfile.ZipFile(home / folder / "cups-1.0.jar", "w") as jar:
        jar.writestr("kettle/pots/Pot.class", "")
    central = f"<repositories><repository><id>central</id><url>{address}</url></repository></repositories>"
    workspace.write({"pom.xml": f"<project>{central}{dependencies('org.tea:cups:1.0')}</project>"})
    item = workspace.stack("A.java", "import kettle.pots.Po$0t;").subject.item
    assert (item.name, item.version, item.package.public) == ("cups", "1.0", is_public)


def test_catalogues_in_gradle_s_settings_are_read(workspace):
    settings = """dependencyResolutionManagement { versionCatalogs {
        libs {
            version("net", "4.11.0")
            library("http-client", "com.squareup.okhttp3", "okhttp").versionRef("net")
            library('json', 'com.google.code.gson:gson:2.10')
        }
        create("tools") { from(files("tools.toml")) }
    } }"""
    workspace.write(
        {
            "settings.gradle": settings,
            "tools.toml": '[libraries]\nlog = { module = "org.slf4j:api", version.strictly = "2.0" }',
            "build.gradle": "dependencies { api libs.http.client; api(libs.json); api tools.log }",
        }
    )
    assert sorted(version for version, _ in workspace.summary("A.java").values()) == ["2.0", "2.10", "4.11.0"]


def csproj(frameworks="<TargetFramework>net6.0</TargetFramework>", items=""):
    return f"<Project><PropertyGroup>{frameworks}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"


OLD, NEW = (f'<PackageVersion Include="Dapper" Version="{version}" />' for version in ("1.5", "2.1"))
IS_OLD = """Condition="'$(TargetFramework)' == 'net6.0'" """


@pytest.mark.parametrize(
    "central",
    [
        f"<ItemGroup {IS_OLD}>{OLD}</ItemGroup><ItemGroup {IS_OLD.replace('==', '!=')}>{NEW}</ItemGroup>",
        f"<Choose><When {IS_OLD}><ItemGroup>{OLD}</ItemGroup></When>"
        f"<Otherwise><ItemGroup>{NEW}</ItemGroup></Otherwise></Choose>",
    ],
)
@pytest.mark.parametrize(
    ("frameworks", "version"),
    [
        ("<TargetFramework>net6.0</TargetFramework>", "1.5"),
        ("<TargetFramework>net8.0</TargetFramework>", "2.1"),
        ("<TargetFrameworks>net6.0;net8.0</TargetFrameworks>", None),
    ],
)
def test_msbuild_s_conditions_choose_the_version_or_leave_none(workspace, central, frameworks, version):
    project = csproj(frameworks, '<PackageReference Include="Dapper" />')
    workspace.write({"Directory.Packages.props": f"<Project>{central}</Project>", "a/a.csproj": project})
    assert workspace.summary("a/A.cs") == {"Dapper": (version, True)}


def test_a_referenced_project_brings_its_packages(workspace):
    items = '<PackageReference Include="Dapper" Version="2.1" /><ProjectReference Include="../a/a.csproj" />'
    items += '<PackageReference Include="Moq" Version="4.0" PrivateAssets="all" />'
    workspace.write({"a/a.csproj": csproj(items=r'<ProjectReference Include="..\b\b.csproj" />')})
    assert workspace.write({"b/b.csproj": csproj(items=items)}).summary("a/A.cs") == {"Dapper": ("2.1", True)}


def test_a_plug_in_s_version_is_not_its_library_s(workspace):
    workspace.write(
        {"a.csproj": csproj(items='<PackageReference Include="Serilog.Sinks.File" Version="5.0" />')}
    )
    assert credited(workspace.stack("A.cs", "using Serilog;")) == {"Serilog": None}
