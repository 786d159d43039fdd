from tests.context.workspace import imported, problems, versions


def dependency(name, version="", extra=""):
    group, artifact = name.split(":")
    version = version and f"<version>{version}</version>"
    coordinates = f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId>{version}"
    return f"<dependency>{coordinates}{extra}</dependency>"


MAVEN = {
    "pom.xml": f"""<?xml version="1.0" encoding="UTF-8"?>
        <project xmlns="http://maven.apache.org/POM/4.0.0">
          <parent>
            <groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId>
            <version>3.2.1</version><relativePath/>
          </parent>
          <groupId>com.acme</groupId><artifactId>shop</artifactId><version>1.0</version>
          <properties><java.version>17</java.version><jackson.version>2.16.0</jackson.version></properties>
          <dependencyManagement><dependencies>
            {dependency("com.fasterxml.jackson.core:jackson-databind", "${jackson.version}")}
            {dependency("org.obscure:bom", "1.0", "<scope>import</scope>")}
          </dependencies></dependencyManagement>
        </project>""",
    "api/pom.xml": f"""<project>
          <parent><groupId>com.acme</groupId><artifactId>shop</artifactId><version>1.0</version></parent>
          <artifactId>shop-api</artifactId>
          <dependencies>
            {dependency("org.springframework.boot:spring-boot-starter-web")}
            {dependency("com.fasterxml.jackson.core:jackson-databind")}
            {dependency("org.obscure.x:lib")}
            {dependency("com.acme:vault", "${project.version}")}
            <!-- {dependency("junit:junit", "4.0")} -->
          </dependencies>
        </project>""",
}
GRADLE = {
    "settings.gradle.kts": 'rootProject.name = "shop"\ninclude(":app", ":payroll")',
    "gradle.properties": "guavaVersion = 33.0.0-jre",
    "gradle/libs.versions.toml": """
        [versions]
        okhttp = "4.12.0"
        [libraries]
        okhttp-core = { module = "com.squareup.okhttp3:okhttp", version.ref = "okhttp" }
        unused = "junit:junit:4.13"
        """,
    "app/build.gradle.kts": """
        plugins { kotlin("jvm") version "2.0.0" }
        group = "com.acme"
        kotlin { jvmToolchain(21) }
        dependencies {
            implementation(libs.okhttp.core)
            implementation("com.google.guava:guava:$guavaVersion")
            implementation 'org.obscure:lib:1.+'
            // implementation("junit:junit:4.13")
        }
        """,
    "app/gradle.lockfile": "org.obscure:lib:1.4=compileClasspath\nempty=",
}
DOTNET = {
    "Directory.Packages.props": """<Project><PropertyGroup><Json>13.0.3</Json></PropertyGroup>
        <ItemGroup><PackageVersion Include="newtonsoft.json" Version="$(Json)" /></ItemGroup></Project>""",
    "Api/Acme.Api.csproj": """<Project Sdk="Microsoft.NET.Sdk">
          <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>
          <ItemGroup>
            <PackageReference Include="Newtonsoft.Json" />
            <PackageReference Include="Obscure"><Version>1.0.0</Version></PackageReference>
            <PackageReference Include="Vault" Version="2.*" />
            <PackageReference Include="Serilog.Sinks.Acme" Version="1.0" />
            <ProjectReference Include="..\\Payroll\\Payroll.csproj" />
          </ItemGroup>
        </Project>""",
    "Api/packages.lock.json": {"dependencies": {"net8.0": {"Vault": {"resolved": "2.1.0"}}}},
}
BUNDLER = {
    "Gemfile": "source 'https://rubygems.org'\nruby '3.3.0'\n"
    "gem 'rails', '~> 7.1'\n# gem 'pry'\ngem \"vault\", git: 'x'",
    "Gemfile.lock": """\
        GIT
          remote: https://git.acme.example/vault
          specs:
            vault (0.1.0)

        GEM
          remote: https://rubygems.org/
          specs:
            activerecord (7.1.2)
            obscure (1.0.0-x86_64-linux)
            rails (7.1.2)
              activerecord (= 7.1.2)

        DEPENDENCIES
          rails (~> 7.1)
          vault!
        """,
}
COMPOSER = {
    "composer.json": {
        "name": "acme/shop",
        "require": {"php": "^8.2", "ext-json": "*", "obscure/lib": "^1", "acme/vault": "^2"},
        "require-dev": [],
        "autoload": {"psr-4": {"Shop\\": "src/"}},
    },
    "composer.lock": {
        "packages": [
            {
                "name": "obscure/lib",
                "version": "v1.2.0",
                "autoload": {"psr-4": {"Obscure\\Lib\\": "src"}},
                "notification-url": "https://packagist.org/downloads/",
            },
            {"name": "acme/vault", "version": "2.0.0", "source": {"url": "git@git.acme.example:vault.git"}},
        ]
    },
}


def test_maven_inherits_from_parents_and_bills_of_materials(workspace, home):
    stored = home / ".m2/repository/org/obscure"
    managed = f"<dependencyManagement><dependencies>{dependency('org.obscure.x:lib', '1.4')}</dependencies>"
    workspace.write(
        MAVEN | {f"{stored}/bom/1.0/bom-1.0.pom": f"<project>{managed}</dependencyManagement></project>"}
    )
    workspace.write({f"{stored}/x/lib/1.4/_remote.repositories": "lib-1.4.jar>central="})
    assert workspace.summary("api/src/A.java") == {
        "org.springframework.boot:spring-boot-starter-web": ("3.2.1", True),
        "com.fasterxml.jackson.core:jackson-databind": ("2.16.0", True),
        "org.obscure.x:lib": ("1.4", True),
        "com.acme:vault": ("1.0", False),
    }
    stack = workspace.stack(
        "api/A.java", "import com.fasterxml.jackson.databind.ObjectMapper;\nimport com.acme.Till;"
    )
    assert (imported(stack), versions(stack)["java"]) == ({"jackson-databind"}, "17")
    assert {"acme", "shop-api", "Till"} <= stack.private_names


def test_xml_entities_are_never_expanded(workspace):
    workspace.write(
        {"pom.xml": '<!DOCTYPE a [<!ENTITY b "c">]><project><artifactId>&b;</artifactId></project>'}
    )
    assert problems(workspace.stack("A.java", ""))[0].endswith("skipped: it declares XML entities")


def test_a_pom_that_is_its_own_parent_comes_to_an_end(workspace):
    parent = "<parent><artifactId>a</artifactId><relativePath>pom.xml</relativePath></parent>"
    rest = "<properties><v>${v}${v}</v></properties>"
    rest += f"<dependencies>{dependency('b:c', '${v}')}</dependencies>"
    workspace.write({"pom.xml": f"<project><artifactId>a</artifactId>{parent}{rest}</project>"})
    assert workspace.summary("A.java") == {"b:c": (None, False)}


def test_gradle(workspace):
    assert workspace.write(GRADLE).summary("app/A.kt") == {
        "com.squareup.okhttp3:okhttp": ("4.12.0", True),
        "com.google.guava:guava": ("33.0.0-jre", True),
        "org.obscure:lib": ("1.4", False),
    }
    stack = workspace.stack("app/A.kt", "import okhttp3.Call\nimport java.io.File\n")
    assert {"kotlin": "2.0.0", "okhttp": "4.12.0", "java.io": "21"}.items() <= versions(stack).items()
    assert {"shop", "payroll", "acme"} <= stack.private_names


def test_dotnet(workspace, home):
    noted = {
        f"{home}/.nuget/packages/obscure/1.0.0/.nupkg.metadata": {
            "source": "https://api.nuget.org/v3/index.json"
        }
    }
    assert workspace.write(DOTNET | noted).summary("Api/A.cs") == {
        "Newtonsoft.Json": ("13.0.3", True),
        "Obscure": ("1.0.0", True),
        "Vault": ("2.1.0", False),
        "Serilog.Sinks.Acme": ("1.0", False),
    }
    stack = workspace.stack("Api/A.cs", "using Newtonsoft.Json.Linq;\nusing Payroll.Taxes;")
    assert (imported(stack), versions(stack)["csharp"]) == ({"Newtonsoft.Json"}, "12")
    assert {"Acme", "Payroll", "Taxes"} <= stack.private_names


def test_bundler(workspace):
    assert workspace.write(BUNDLER).summary("a.rb") == {
        "rails": ("7.1.2", True),
        "activerecord": ("7.1.2", True),
        "obscure": ("1.0.0", True),
        "vault": ("0.1.0", False),
    }
    stack = workspace.stack("a.rb", "class Till < ActiveRecord::Base\n  Payroll.run\nend")
    assert (imported(stack), versions(stack)["ruby"]) == ({"activerecord"}, "3.3.0")


def test_composer(workspace):
    assert workspace.write(COMPOSER).summary("a.php") == {
        "obscure/lib": ("1.2.0", True),
        "acme/vault": ("2.0.0", False),
    }
    stack = workspace.stack("a.php", "<?php use Obscure\\Lib\\Thing; use Shop\\Till;")
    assert (imported(stack), versions(stack)["php"]) == ({"obscure/lib"}, "8.2")
    assert {"acme", "Shop", "Till"} <= stack.private_names


def test_the_web_sdk_brings_asp_net_at_the_version_of_dotnet(workspace):
    target = "<PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>"
    workspace.write({"Shop.csproj": f'<Project Sdk="Microsoft.NET.Sdk.Web">{target}</Project>'})
    assert versions(workspace.stack("Program.cs", "using System.Linq;")) == {
        "csharp": "12",
        "System.Linq": "8.0",
        "Microsoft.AspNetCore.App": "8.0",
    }


def test_an_import_belongs_to_the_apps_artifact_before_its_tests(workspace):
    script = "implementation 'androidx.navigation:navigation-compose:2.8.5'\n"
    workspace.write(
        {"build.gradle": script + "testImplementation 'androidx.navigation:navigation-testing:2.8.5'"}
    )
    assert imported(workspace.stack("A.kt", "import androidx.navigation.NavHost\n")) == {"navigation-compose"}
