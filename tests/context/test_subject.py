import pytest


@pytest.mark.parametrize(
    ("file", "text", "name", "library"),
    [
        ("a.py", "import pandas as pd\npd.mer$0ge(a)", "pandas.merge", "pandas"),
        ("a.py", "import pandas as pd\npd.merge$0(a)", "pandas.merge", "pandas"),
        ("a.py", "import pandas as pd\n$0pd.merge(a)", "pandas", "pandas"),
        ("a.py", "import pandas as pd\nx = pd.mer$0", "pandas.mer", "pandas"),
        ("a.py", "import pandas as pd\ns = '😀\x0c\u2028'; pd.me$0rge", "pandas.merge", "pandas"),
        ("a.py", "import pandas as pd\nf'{pd.me$0rge(a)}'", "pandas.merge", "pandas"),
        ("a.py", "from yaml import safe_load as load\nlo$0ad(a)", "yaml.safe_load", "pyyaml"),
        ("a.py", "import os.path\nos.path.jo$0in(a)", "os.path.join", "os"),
        ("a.py", "import httpx\nclient = httpx.Client()\nclient.g$0et(u)", "httpx.Client.get", "httpx"),
        ("a.py", "import httpx\nwith httpx.Client() as c:\n    c.g$0et(u)", "httpx.Client.get", "httpx"),
        ("a.py", "import httpx\nhttpx.Client(a=f(1)).g$0et(u)", "httpx.Client.get", "httpx"),
        (
            "a.py",
            "import pandas as pd\ndef f(df: pd.DataFrame):\n    df.pi$0vot()",
            "pandas.DataFrame.pivot",
            "pandas",
        ),
        (
            "a.py",
            "import pandas as pd\ndf = pd.DataFrame()\ndf = df.dropna()\ndf.pi$0vot()",
            "pandas.DataFrame.pivot",
            "pandas",
        ),
        (
            "a.py",
            "import httpx\nclass A:\n    def f(self): self.web.g$0et()\n"
            "    def g(self): self.web = httpx.Client()",
            "httpx.Client.get",
            "httpx",
        ),
        ("a.ts", "import {useState as s} from 'react'\ns$0(1)", "react.useState", "react"),
        ("a.ts", "import * as z from 'zod'\nz\n  .string()\n  .em$0ail()", "zod.string.email", "zod"),
        ("a.js", "const {join} = require('node:path')\njo$0in()", "path.join", "path"),
        ("a.js", "import Redis from 'ioredis'\nconst r = new Redis()\nr?.g$0et()", "ioredis.get", "ioredis"),
        ("a.vue", "<p>é</p><script>import {ref} from 'vue'; re$0f(1)</script>", "vue.ref", "vue"),
        ("a.rs", "use tokio::select;\nfn f() { sel$0ect! {} }", "tokio::select", "tokio"),
        (
            "a.rs",
            "use tokio::sync::{self, Mutex as M};\nfn f() { M::n$0ew(1); }",
            "tokio::sync::Mutex::new",
            "tokio",
        ),
        ("a.rs", "#[tokio::ma$0in]\nasync fn main() {}", "tokio::main", "tokio"),
        (
            "a.rs",
            "use std::collections::HashMap;\nfn f() { let mut m = HashMap::new(); m.en$0try(1); }",
            "std::collections::HashMap::entry",
            "std::collections",
        ),
        ("a.go", 'package a\nimport "net/http"\nfunc f() { http.G$0et(u) }', "net/http.Get", "net/http"),
        (
            "a.go",
            'package a\nimport "github.com/gin-gonic/gin"\nfunc f(c *gin.Context) { c.JS$0ON() }',
            "github.com/gin-gonic/gin.Context.JSON",
            "gin",
        ),
        (
            "A.java",
            "import java.util.List;\nclass A { void f(List<A> x) { x.so$0rt(); } }",
            "java.util.List.sort",
            "java.util",
        ),
        ("a.cpp", "void f() { std::so$0rt(a); }", "std::sort", "std"),
    ],
)
def test_a_name_resolves_through_its_import(workspace, file, text, name, library):
    subject = workspace.subject(file, text)
    assert (subject.name, subject.item.name, subject.is_import) == (name, library, False)


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("a.py", "$0import numpy as np", "numpy"),
        ("a.py", "import os, num$0py", "numpy"),
        ("a.py", "import o$0s.path", "os.path"),
        ("a.py", "from fast$0api import Depends, FastAPI", "fastapi"),
        ("a.py", "from fastapi import (\n  Depends,\n  Fast$0API,\n)", "fastapi.FastAPI"),
        ("a.ts", "import {useRef, use$0State} from 'react'", "react.useState"),
        ("a.ts", "import {useRef} from 'rea$0ct'", "react"),
        ("a.js", "const e = require('exp$0ress')", "express"),
        ("a.rs", "use tokio::{select, sync::mp$0sc};", "tokio::sync::mpsc"),
        ("a.rs", "use tok$0io::{select, sync::mpsc};", "tokio"),
        ("a.go", 'package a\nimport (\n"fmt"\n"n$0et/http"\n)', "net/http"),
    ],
)
def test_the_cursor_on_an_import(workspace, file, text, name):
    subject = workspace.subject(file, text)
    assert (subject.name, subject.is_import) == (name, True)


@pytest.mark.parametrize(
    "text",
    [
        "import numpy\nto$0tal = 1",
        "import numpy\n# numpy.ar$0ray",
        "import numpy\n'numpy.ar$0ray'",
        "import numpy\nother.num$0py",
        "import numpy\nrows[0].num$0py()",
        "import numpy\nx = 1 $0 + 2",
        "import numpy\n$0",
        "from .models import Book\nBo$0ok",
        "import httpx\nweb = httpx.Client()\nwe$0b",
        "import httpx\nweb = httpx.Client()\nweb = 1\nweb.g$0et",
        "a = b.x\nb = a.y\na.z$0",
    ],
)
def test_other_places_have_no_subject(workspace, text):
    assert workspace.subject("a.py", text) is None


@pytest.mark.parametrize("position", [(9, 0), (-1, 0), (1, 10**12), (10**30, 0)])
def test_a_position_outside_the_text_has_none(workspace, position):
    workspace.open("a.py", "import numpy\nx = 1")
    assert workspace.session.subject_at("a.py", position, workspace.settings) is None


def test_the_subject_weighs_most(workspace):
    stack = workspace.stack("a.py", "import numpy\nimport pandas as pd\npd.me$0rge")
    assert [(item.name, item.weight) for item in stack.items] == [
        ("python", 1),
        ("pandas", 1),
        ("numpy", 0.8),
    ]
    assert stack.subject.name == "pandas.merge"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Book.objects.bulk_cr$0eate([])", "bulk_create"),
        ("Book().she$0lve()", None),
        ("Bo$0ok.objects", None),
    ],
)
def test_a_member_that_resolves_to_nothing_is_still_named(workspace, line, name):
    stack = workspace.stack("a.py", f"class Book:\n    def shelve(self): ...\n{line}")
    assert (stack.subject, stack.cursor_name) == (None, name)


@pytest.mark.parametrize(
    ("line", "receiver"),
    [("JSON.pa$0rse(a)", "JSON"), ("rows.ma$0p(a)", "rows"), ("seen.ha$0s(a)", "Set"), ("fet$0ch(a)", None)],
)
def test_a_member_is_named_with_what_it_is_reached_through(workspace, line, receiver):
    stack = workspace.stack("a.ts", f"const rows = [], seen = new Set();\n{line}")
    assert stack.cursor_receiver == receiver


def test_a_lone_carriage_return_ends_a_line(workspace):
    workspace.open("a.py", "import numpy\rnumpy.dot")
    assert workspace.session.subject_at("a.py", (1, 7), workspace.settings).name == "numpy.dot"


@pytest.mark.parametrize(
    ("file", "text", "member"),
    [
        ("a.go", 'package a\nimport "github.com/gin-gonic/gin"\nvar r = gin.Def$0ault()', "Default"),
        ("A.java", "import org.slf4j.Logger;\nclass A { Log$0ger log; }", "Logger"),
        ("a.php", "<?php use Illuminate\\Support\\Str;\nStr::o$0f();", "Str::of"),
        ("a.py", "import json\ndef load(f): return json.lo$0ad(f)", "load"),
        ("a.py", "import os.path\nos.get$0cwd()", "getcwd"),
        ("a.rs", "fn a() { tokio::sel$0ect! {} }", "select"),
        ("a.js", "import {useState} from 'react'\nuseSt$0ate()", "useState"),
    ],
)
def test_a_subject_has_its_name_without_the_module_s_path(workspace, file, text, member):
    subject = workspace.stack(file, text).subject
    assert (subject.member, subject.item.package.public) == (member, True)


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("A.java", "import org.springframework.web.*;\nclass A { @GetMa$0pping void a() {} }", "GetMapping"),
        ("A.kt", "val a = list$0Of(1)", "listOf"),
        ("A.cs", "using System.Net.Http;\nclass A { HttpCl$0ient c; }", "HttpClient"),
        ("a.c", "int main() { pri$0ntf(1); }", "printf"),
        ("a.py", "sor$0ted([])", "sorted"),
        ("a.ts", "structuredCl$0one(1)", "structuredClone"),
        ("a.php", "<?php array_$0map();", "array_map"),
        ("a.rb", "attr_acc$0essor :a", "attr_accessor"),
        ("a.swift", "let a = URLSe$0ssion()", "URLSession"),
        ("a.lua", "ipa$0irs({})", "ipairs"),
        ("a.sh", "xar$0gs -0", "xargs"),
        ("a.css", "a { flex-w$0rap: wrap }", "flex-wrap"),
        ("a.html", "<dia$0log></dialog>", "dialog"),
    ],
)
def test_a_name_that_no_import_explains_is_the_question_when_there_is_no_other(workspace, file, text, name):
    position = workspace.open(file, text)
    asked = [workspace.session.stack(file, None, position, workspace.settings, q) for q in ("", "why")]
    assert [stack.cursor_name for stack in asked] == [name, None]


@pytest.mark.parametrize(
    ("file", "text", "why"),
    [
        ("a.py", "def brew(): ...\nbr$0ew()", "brew is one of your own names"),
        ("a.py", "# so$0me words", "not on a name"),
        ("a.py", "i$0f a: b", "not on a name"),
        ("a.zig", "co$0nst a = 1;", "not read from this kind of file"),
    ],
)
def test_the_stack_says_why_the_cursor_gives_no_name(workspace, file, text, why):
    assert why in str(workspace.stack(file, text).cursor_problem)


def test_a_namespace_package_is_known_before_it_is_installed(workspace):
    workspace.write({"requirements.txt": "google-auth==2.40.0\ngoogle-genai==1.20.0"})
    item = workspace.stack("a.py", "from google import genai\ngenai.Cli$0ent()").subject.item
    assert (item.name, item.version) == ("google-genai", "1.20.0")


def test_the_stack_has_what_each_imported_name_stands_for(workspace):
    stack = workspace.stack("a.py", "import pandas as pd\nfrom numpy import sum\nfrom .till import ring")
    assert dict(stack.imported_names) == {"pd": "pandas", "sum": "numpy.sum"}
