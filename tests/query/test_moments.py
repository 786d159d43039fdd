"""Twelve moments of a developer's day, from the project's files to the query."""

from tests.context.workspace import distribution, node_package, venv
from tests.query.asking import ask, removed, sent

NPM = "https://registry.npmjs.org"


def python_project(workspace, *packages):
    files = {"pyproject.toml": '[project]\nname = "shop"\n'} | venv(".venv")
    for name, version, repository in packages:
        headers = f"Project-URL: Source, https://github.com/{repository}\n"
        files |= distribution(".venv", name, version, f"{name.lower()}/__init__.py", headers=headers)
    return workspace.write(files)


def npm_app(folder, **versions):
    files = {f"{folder}/package.json": {"name": folder.replace("/", "-"), "dependencies": versions}}
    for name, version in versions.items():
        files |= node_package(folder, name, version)
    return files


def test_django_upgrade(workspace):
    project = python_project(workspace, ("Django", "4.2.7", "django/django"))
    stack = project.stack("urls.py", "from django.conf.urls import url\n\ndef index(url): ...\n")
    query = ask("cannot import name 'url' from 'django.conf.urls'", stack, "error").sent
    assert query.text == "cannot import name url from django.conf.urls"
    assert (query.libraries, query.tracker) == (("django",), "django/django")


def test_orm_detail(workspace):
    project = python_project(workspace, ("Django", "4.2.7", "django/django"))
    stack = project.stack(
        "a.py", "from .models import Book\nBook.objects.bulk_cr$0eate(books)\nimport django"
    )
    rewritten = ask("upsert", stack)
    assert (rewritten.sent.text, rewritten.local) == (
        "python django bulk_create upsert",
        "upsert bulk_create",
    )


def test_staging_is_down(workspace):
    project = python_project(
        workspace, ("Django", "4.2.7", "django/django"), ("psycopg", "3.2.1", "psycopg/psycopg")
    )
    frames = (
        '  File "/srv/shop/.venv/lib/python3.12/site-packages/{}/base.py", line 2, in connect\n    go()\n'
    )
    cause = (
        'connection failed: connection to server at "pg.staging.acme.internal" (10.4.0.9), port 5432 failed: '
        'FATAL:  password authentication failed for user "admin"'
    )
    log = (
        "DATABASE_URL=postgres://admin:sunshine@pg.staging.acme.internal/orders\n"
        f"Traceback (most recent call last):\n{frames.format('django') * 18}{frames.format('psycopg')}"
        f"psycopg.OperationalError: {cause}\n\n"
        "The above exception was the direct cause of the following exception:\n\n"
        f"Traceback (most recent call last):\n{frames.format('django') * 18}{frames.format('psycopg')}"
        f"django.db.utils.OperationalError: {cause}\n"
    )
    rewritten = ask(log, project.stack("manage.py", "import django\n"), "error")
    assert rewritten.sent.text == "django psycopg OperationalError password authentication failed for user"
    assert "pg.staging.acme.internal" in removed(rewritten)
    assert "sunshine" not in repr(rewritten)


def test_on_a_train(workspace):
    stack = python_project(workspace, ("pydantic", "2.9.1", "pydantic/pydantic")).stack(
        "a.py", "import pydantic\n"
    )
    rewritten = ask("pydantic validator before", stack, offline=True)
    assert rewritten.local == rewritten.sent.text == "pydantic validator before"
    assert (rewritten.sent.libraries, rewritten.own_subject) == (("pydantic",), False)


def test_pnpm_monorepo(workspace):
    workspace.write(npm_app("apps/web", **{"react": "18.3.1", "@ourco/ui": "workspace:*"}))
    stack = workspace.stack(
        "apps/web/page.tsx", 'import React from "react";\nimport { Button } from "@ourco/ui";\n'
    )
    error = (
        "TS2786: 'Button' cannot be used as a JSX component.\n"
        "  Its type 'typeof import(\"@ourco/ui\").Button' is not a valid JSX element type.\n"
        "    Type 'bigint' is not assignable to type 'ReactNode'."
    )
    query = ask(error, stack, "error").sent
    assert "TS2786 cannot be used as a JSX component" in query.text
    assert "ReactNode" in query.text
    assert "ourco" not in repr(query) and "Button" not in repr(query)


def test_same_word_two_apps(workspace):
    workspace.write(npm_app("apps/admin", **{"react": "18.3.1", "react-router-dom": "6.26.0"}))
    workspace.write(npm_app("apps/web", react="19.0.0", next="15.1.0"))
    workspace.open("api/views.py", "import django\n")
    admin = workspace.stack("apps/admin/app.tsx", 'import React from "react";\n')
    web = workspace.stack("apps/web/page.tsx", 'import React from "react";\n')
    assert sent("redirect", admin) == "typescript react-router 6 redirect"
    assert sent("redirect", web) == "typescript next.js 15 redirect"


def test_long_type_error(workspace):
    workspace.write(npm_app(".", **{"react-hook-form": "7.53.0"}))
    workspace.write({"node_modules/react-hook-form/dist/types.d.ts": "export type FieldErrorsImpl<T> = {};"})
    stack = workspace.stack("a.ts", 'import { useForm } from "react-hook-form";\ninterface Order {}\n')
    middle = "".join(
        f"{' ' * depth}Types of property 'shipping' are incompatible.\n" for depth in range(2, 40)
    )
    error = (
        f"TS2322: Type 'CheckoutForm' is not assignable to type 'Order'.\n{middle}"
        f"{' ' * 40}Type 'undefined' is not assignable to type 'FieldErrorsImpl<Order>'."
    )
    assert sent(error, stack, "error") == (
        "react-hook-form TS2322 Type undefined is not assignable to type FieldErrorsImpl"
    )


def test_it_broke_after_an_update():
    lines = [
        "\x1b[36mvite v5.4.2 \x1b[32mbuilding for production...\x1b[39m",
        "\x1b[31merror during build:",
        "TypeError: crypto.getRandomValues is not a function",
        "    at resolveConfig (file:///home/runner/work/kiosk/node_modules/vite/dist/node/chunks/dep.js:65:17)",
        "##[error]Process completed with exit code 1.",
    ]
    log = "".join(f"2025-03-04T10:00:0{n}.1234567Z {line}\r\n" for n, line in enumerate(lines))
    query = ask(log, kind="error").sent
    assert query.text == "vite TypeError crypto.getRandomValues is not a function"
    assert query.tracker == "vitejs/vite"


def test_axum_trait_bound(workspace):
    workspace.write({"Cargo.toml": '[package]\nname = "depot"\n[dependencies]\naxum = "0.7"\n'})
    stack = workspace.stack(
        "src/main.rs", "use axum::Router;\nstruct Parcel;\nasync fn track(p: Parcel) {}\n"
    )
    error = "E0277: the trait bound `fn(Parcel) -> impl Future {track}: Handler<_, _>` is not satisfied"
    query = sent(error, stack, "error")
    assert query.startswith("axum E0277 the trait bound") and query.endswith("Handler is not satisfied")
    assert "Parcel" not in query and "track" not in query


def test_half_a_name(workspace):
    stack = workspace.stack("src/main.rs", "use serde::Serialize;\nuse tokio::sync::mpsc;\n")
    assert sent("select cancel safe", stack) == "rust tokio select cancel safe"
    assert sent("select! Vec<T>", stack) == "rust tokio select! Vec<T>"


def test_go_at_the_office(workspace):
    error = (
        "go: git.acme.corp/platform/billing@v1.2.0: "
        'unrecognized import path "git.acme.corp/platform/billing": '
        'https fetch: Get "https://git.acme.corp/platform/billing?go-get=1": '
        "tls: failed to verify certificate: x509: certificate signed by unknown authority"
    )
    query = sent(error, workspace.stack("main.go", "package main\n"), "error")
    assert query.startswith("golang") and query.endswith("x509 certificate signed by unknown authority")
    assert not any(private in query for private in ("acme", "platform", "billing"))


def test_the_fortieth_search(workspace):
    stack = workspace.stack("main.go", 'package main\nimport "golang.org/x/sync/errgroup"\n')
    assert sent('"errgroup.SetLimit"', stack) == '"errgroup.SetLimit"'
    assert sent("git undo last commit", stack) == "git undo last commit"
