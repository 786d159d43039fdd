from pathlib import Path

import pytest

from lsp_search.context.languages import language_of
from tests.context.workspace import imported, problems

# A file's name and text, its language, the libraries that it imports and the names that it defines.
SAMPLES = [
    (
        "a.py",
        "import asyncio, numpy as np\nfrom yaml import safe_load\nfrom .billing import Invoice\n"
        "class Ledger:\n    def post(self, amount_due):\n        self.tally = 1\nleft, right = 1, 2\n",
        "python",
        "asyncio numpy pyyaml",
        "billing Invoice Ledger post amount_due tally left right",
    ),
    (
        "a.js",
        "const express = require('express')\nimport('lodash/fp')\nimport {x} from './ledger'\n"
        "import fs from 'node:fs/promises'\nclass Till { cash = 1; ring() {} }\nconst {tip} = y\n",
        "javascript",
        "express lodash fs",
        "ledger x Till cash ring tip",
    ),
    (
        "a.tsx",
        "import type {FC} from 'react'\nexport * from 'zod'\nimport Card from '@/ui/card'\n"
        "interface Props { owner: string }\ntype Id = 1\nenum Tier { Gold }\nconst Page = () => <a>x</a>\n",
        "typescript",
        "react zod",
        "Card Props owner Id Tier Gold Page",
    ),
    (
        "a.rs",
        "use tokio::{select, sync::{mpsc, Mutex as M}};\nuse std::time;\nuse crate::billing::Invoice;\n"
        "mod rand;\nstruct Till { cash: u8 }\n"
        "fn ring() { serde_json::to_string(&1); time::Instant::now(); rand::pick(); }\n",
        "rust",
        "tokio std::time serde_json",
        "billing Invoice Till cash ring rand",
    ),
    (
        "a.go",
        'package till\nimport (\n"net/http"\ng "github.com/gin-gonic/gin"\n)\n'
        "type Till struct{ cash int }\nfunc Ring() { due, tip := 1, 2 }\n",
        "go",
        "net/http gin",
        "till Till cash Ring due tip",
    ),
    (
        "A.java",
        "package com.acme;\nimport java.util.*;\nimport static org.junit.Assert.assertTrue;\n"
        "class Till { int cash; void ring() {} }\n",
        "java",
        "java.util junit",
        "com.acme Till cash ring",
    ),
    (
        "a.kt",
        "import okhttp3.OkHttpClient\nclass Till(val cash: Int)\nfun ring() {\n  val due = 1\n}\n",
        "kotlin",
        "okhttp",
        "Till cash ring due",
    ),
    (
        "a.c",
        '#include <stdio.h>\n#include "till.h"\n#define RATE 1\n'
        "struct till { int cash; };\nint *ring(void) {}\n",
        "c",
        "stdio.h",
        "RATE till cash ring",
    ),
    (
        "a.cpp",
        "#include <vector>\n#include <boost/asio.hpp>\nnamespace shop { class Till { int cash; }; }\n",
        "cpp",
        "vector boost",
        "shop Till cash",
    ),
    (
        "a.cs",
        "using System.Linq;\nusing Newtonsoft.Json;\nnamespace Shop;\nclass Till { int Cash { get; } }\n",
        "csharp",
        "System.Linq Newtonsoft.Json",
        "Shop Till Cash",
    ),
    (
        "a.rb",
        "require 'json'\nrequire 'sinatra'\nclass Till\n  def ring\n    @cash = 1\n  end\nend\n",
        "ruby",
        "json sinatra",
        "Till ring cash",
    ),
    (
        "a.php",
        "<?php\nuse Illuminate\\Support\\{Str, Arr as A};\nclass Till { public $cash; function ring() {} }\n",
        "php",
        "laravel/framework",
        "Till cash ring",
    ),
    (
        "a.swift",
        "import SwiftUI\nstruct Till { var cash = 1\nfunc ring() {} }\n",
        "swift",
        "SwiftUI",
        "Till cash ring",
    ),
    ("a.lua", "local lpeg = require('lpeg')\nlocal function ring() end\n", "lua", "lpeg", "ring"),
    ("a.sh", "CASH=1\nring() { git log; }\n", "shellscript", "", "CASH ring"),
    (
        "a.html",
        '<script src="https://code.example/jquery-3.7.1.min.js"></script><script src="till.js"></script>\n'
        '<link href="https://cdn.jsdelivr.net/npm/bootstrap@5/dist/x.css">',
        "html",
        "jquery bootstrap",
        "",
    ),
    ("a.css", '@import "tailwindcss";\n.till #cash { top: 0 }', "css", "tailwindcss", "till cash"),
    (
        "a.vue",
        '<template><p>import x from "react"</p></template>\n'
        '<script setup lang="ts">\nimport axios from "axios"\ninterface Till {}\n</script>',
        "typescript",
        "vue axios",
        "Till",
    ),
    (
        "a.svelte",
        "<script>import axios from 'axios'; let cash</script><p/>",
        "javascript",
        "svelte axios",
        "cash",
    ),
]


@pytest.mark.parametrize(
    ("name", "text", "language", "libraries", "defined"), SAMPLES, ids=[s[0] for s in SAMPLES]
)
@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["lf", "bom-crlf"]
)
def test_a_buffer_gives_its_language_libraries_and_names(
    workspace, saved, name, text, language, libraries, defined
):
    stack = workspace.stack(name, saved(text))
    assert stack.language == stack.items[0].name == language
    assert imported(stack) == set(libraries.split())
    assert set(defined.split()) <= stack.private_names
    assert not any(item.name in stack.private_names for item in stack.items if item.package)


@pytest.mark.parametrize(
    ("name", "text", "libraries"),
    [
        ("a.py", "import asyncio\nasync def f(:\n    await asyncio.gather(\n", "asyncio"),
        ("a.py", "import asyncio\nfrom fastapi import ", "asyncio fastapi"),
        ("a.py", "from fastapi import \nimport numpy as np\n", "fastapi numpy"),
        ("a.py", "def f(\nimport asyncio\nimport numpy as np\n", "asyncio numpy"),
        ("a.py", "import asyncio\nfrom fastapi import (FastAPI,\nx = 1\n", "asyncio fastapi"),
        ("a.ts", "import {z} from 'zod'\nconst a = z.object({ b: \nfunction (", "zod"),
        ("a.ts", "import { useState, \nimport {z} from 'zod'\n", "zod"),
        ("a.rs", "use tokio::sync::;\nfn main( { let x = ", "tokio"),
        ("a.go", 'package a\nimport "fmt"\nfunc main() { fmt.Println(\n', "fmt"),
        ("a.go", 'package a\nimport (\n"fmt"\n"os"\n', "fmt os"),
    ],
)
def test_half_typed_code_gives_a_stack(workspace, name, text, libraries):
    assert imported(workspace.stack(name, text)) == set(libraries.split())


def test_imports_in_comments_and_strings_are_none(workspace):
    assert not imported(workspace.stack("a.py", '# import numpy\n"""\nimport pandas\n"""\n'))


@pytest.mark.parametrize(
    ("name", "language_id", "language"),
    [
        ("a.hs", "haskell", "haskell"),
        ("a.xyz", "gleam", "gleam"),
        ("run", "sh", "shellscript"),
        ("a.cs", "cs", "csharp"),
        ("a.PY", "plaintext", "python"),
        ("a.jsx", "javascriptreact", "javascript"),
        ("notes", "plaintext", None),
    ],
)
def test_any_file_gives_its_language(workspace, name, language_id, language):
    workspace.open(name, "x", language_id)
    assert workspace.stack(name).language == language


def test_language_ids_come_from_file_names():
    names = ("a.tsx", "Dockerfile", "A.RS", "a.unheard")
    assert [language_of(Path(name)) for name in names] == ["typescriptreact", "dockerfile", "rust", ""]


def test_a_script_on_disk_is_known_by_its_first_line(workspace):
    stack = workspace.write({"run": "#!/usr/bin/env python3\nimport asyncio\n"}).stack("run")
    assert (stack.language, imported(stack)) == ("python", {"asyncio"})


def test_a_notebook_on_disk_gives_its_code_cells(workspace):
    cells = [
        {"cell_type": "markdown", "source": "import flask"},
        {"cell_type": "code", "source": ["%pip install x\n", "import pandas as pd"]},
    ]
    workspace.write({"a.ipynb": {"cells": cells}, "b.ipynb": "{"})
    assert imported(workspace.stack("a.ipynb")) == {"pandas"}
    assert "b.ipynb cannot be read" in problems(workspace.stack("b.ipynb"))[0]
