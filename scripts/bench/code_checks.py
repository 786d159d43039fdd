"""False alarms of the code check on packages' own examples and source files, and its recall on removals.

The Python packages are those of the API-finding set. The npm packages are installed under `.tools/`.
"""

import argparse
import importlib
import os
import random
import time
from collections import Counter
from pathlib import Path

from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.common.settings import Settings
from lsp_search.context.session import Session
from lsp_search.installed.checks.check import check
from lsp_search.installed.lookup import Lookup
from lsp_search.installed.names import top_module
from lsp_search.installed.store.selection import select
from lsp_search.markup.convert import to_markdown
from scripts.bench import installed_packages
from scripts.bench.harness import scratch
from scripts.bench.report import figure, p95
from tests.installed.support import shards_of

SOURCE_FILES = 300
# Model-labelled, and written before the check was first run: code as old answers have it, and the name that
# is gone or deprecated in pandas 3, NumPy 2.4, SciPy 1.17, Django 5.2, React 19, zod 4 and so on.
PYTHON_CHANGES = [
    ("df = pd.DataFrame()\ndf = df.append({'a': 1}, ignore_index=True)", "append"),
    ("df = pd.read_csv('a.csv')\nfor k, v in df.iteritems(): pass", "iteritems"),
    ("df = pd.DataFrame(x)\ndf.ix[0]", "ix"),
    ("df = pd.DataFrame(x)\ndf.as_matrix()", "as_matrix"),
    (">>> df = pd.DataFrame(x)\n>>> df.applymap(str)\n   0\n0  1", "applymap"),
    ("In [1]: s = pd.Series([1])\n\nIn [2]: s.mad()\nOut[2]: 0.0", "mad"),
    ("df = pd.DataFrame(x)\ndf.dropna().sort('a')", "sort"),
    ("pd.rolling_mean(s, 3)", "rolling_mean"),
    ("pd.Panel(data)", "Panel"),
    ("pd.Int64Index([1])", "Int64Index"),
    ("from pandas.io.json import json_normalize", "json_normalize"),
    ("from pandas.tools.plotting import scatter_matrix", "tools"),
    ("w = pd.ExcelWriter('a.xlsx')\nw.save()", "save"),
    ("np.zeros(3, dtype=np.float)", "float"),
    ("x = np.NaN", "NaN"),
    ("np.product(a)", "product"),
    ("import numpy\nnumpy.asscalar(a)", "asscalar"),
    ("np.in1d(a, b)", "in1d"),
    ("a = np.array([1])\na.tostring()", "tostring"),
    ("from scipy.misc import imread", "imread"),
    ("from scipy.integrate import simps", "simps"),
    ("from scipy import interp", "interp"),
    ("import scipy.stats as st\nst.binom_test(1, 2)", "binom_test"),
    ("from scipy import signal\nsignal.gaussian(5, 1)", "gaussian"),
    ("plt.hold(True)", "hold"),
    ("from matplotlib.mlab import griddata", "griddata"),
    ("from matplotlib.finance import candlestick", "finance"),
    ("fig, ax = plt.subplots()\nax.set_axis_bgcolor('r')", "set_axis_bgcolor"),
    ("from django.conf.urls import url", "url"),
    ("from django.core.urlresolvers import reverse", "urlresolvers"),
    ("from django.utils.translation import ugettext_lazy as _", "ugettext_lazy"),
    ("from django.utils.encoding import force_text", "force_text"),
    ("from django.shortcuts import render_to_response", "render_to_response"),
    ("from django.utils import six", "six"),
    ("from django.db import models\nclass A(models.Model):\n    b = models.SubfieldBase", "SubfieldBase"),
    ("from flask import Markup", "Markup"),
    ("from flask import Flask\napp = Flask('a')\n@app.before_first_request\ndef f(): pass", "before_first"),
    ("from werkzeug.urls import url_quote", "url_quote"),
    ("from jinja2 import contextfunction", "contextfunction"),
    ("from sqlalchemy import create_engine\ne = create_engine(u)\ne.execute('select 1')", "execute"),
    ("from PIL import Image\nim.resize(size, Image.ANTIALIAS)", "ANTIALIAS"),
    ("from PIL import ImageDraw\nd = ImageDraw.Draw(im)\nd.textsize('a')", "textsize"),
    ("from collections import Mapping", "Mapping"),
    ("import asyncio\n@asyncio.coroutine\ndef f(): pass", "coroutine"),
    ("import inspect\ninspect.getargspec(f)", "getargspec"),
    ("import time\ntime.clock()", "clock"),
    ("import urllib\nurllib.urlopen(u)", "urlopen"),
    ("from itertools import izip", "izip"),
    ("import base64\nbase64.encodestring(b)", "encodestring"),
    ("import threading\nt = threading.Thread()\nt.isAlive()", "isAlive"),
    ("import threading\nthreading.currentThread()", "currentThread"),
    ("from fractions import gcd", "gcd"),
]
TYPESCRIPT_CHANGES = [
    ("import ReactDOM from 'react-dom';\nReactDOM.render(<App />, root);", "render"),
    ("ReactDOM.hydrate(<App />, root);", "hydrate"),
    ("import { findDOMNode } from 'react-dom';", "findDOMNode"),
    ("const React = require('react');\nconst A = React.createClass({});", "createClass"),
    ("A.propTypes = { a: React.PropTypes.string };", "PropTypes"),
    ("import * as React from 'react';\nconst A: React.SFC<Props> = () => null;", "SFC"),
    ("import { MutableRefObject } from 'react';", "MutableRefObject"),
    ("import { Switch, Route } from 'react-router';", "Switch"),
    ("const { useHistory } = require('react-router');", "useHistory"),
    ("import { z } from 'zod';\nconst a = z.string().email();", "email"),
    ("import * as z from 'zod';\nz.nativeEnum(Colour);", "nativeEnum"),
    ("import { z } from 'zod';\nz.ostring();", "ostring"),
    ("import util from 'node:util';\nutil.isString(a);", "isString"),
    ("const crypto = require('crypto');\ncrypto.createCipher('aes', key);", "createCipher"),
    ("const fs = require('fs');\nfs.exists(path, done);", "exists"),
    ("import { distanceInWords } from 'date-fns';", "distanceInWords"),
    ("import { Observable } from 'rxjs';\nObservable.of(1);", "of"),
    ("import { pluck } from 'rxjs/operators';", "pluck"),
    ("const express = require('express');\napp.use(express.bodyParser());", "bodyParser"),
    ("import _ from 'lodash';\n_.pluck(rows, 'a');", "pluck"),
]
# Written when the check was finished, and never used to change it.
PYTHON_HELD_BACK = [
    ("df = pd.read_json(p)\ndf.get_value(0, 'a')", "get_value"),
    ("df = pd.DataFrame(x)\ndf.lookup(rows, cols)", "lookup"),
    ("s = pd.Series(x)\ns.is_monotonic", "is_monotonic"),
    ("df = pd.concat(frames)\ndf.convert_objects()", "convert_objects"),
    ("pd.value_counts(x)", "value_counts"),
    ("from pandas.util.testing import assert_frame_equal", "testing"),
    ("np.alltrue(a)", "alltrue"),
    ("np.trapz(y, x)", "trapz"),
    ("from numpy import unicode_", "unicode_"),
    ("np.lib.pad(a, 1)", "pad"),
    ("from scipy.interpolate import spline", "spline"),
    ("from scipy.linalg import pinv2", "pinv2"),
    ("from scipy.ndimage import imread", "imread"),
    ("from matplotlib.cbook import is_numlike", "is_numlike"),
    ("from matplotlib import cm\ncm.register_cmap(cmap=c)", "register_cmap"),
    ("from django.utils.http import urlquote", "urlquote"),
    ("from django.utils import timezone\ntimezone.utc", "utc"),
    ("from django.contrib.auth.views import login", "login"),
    ("from flask.json import JSONEncoder", "JSONEncoder"),
    ("from werkzeug import secure_filename", "secure_filename"),
    ("from sqlalchemy.orm import relation", "relation"),
    ("from PIL import ImageFont\nf = ImageFont.truetype(p)\nf.getsize('a')", "getsize"),
    ("import platform\nplatform.linux_distribution()", "linux_distribution"),
    ("import cgi\ncgi.escape(s)", "escape"),
    ("import string\nstring.letters", "letters"),
    ("import xml.etree.ElementTree as ET\nET.Element('a').getchildren()", "getchildren"),
]
TYPESCRIPT_HELD_BACK = [
    ("import { unmountComponentAtNode } from 'react-dom';", "unmountComponentAtNode"),
    ("import { renderToNodeStream } from 'react-dom/server';", "renderToNodeStream"),
    ("import React from 'react';\nReact.createFactory('div');", "createFactory"),
    ("import { withRouter, Redirect } from 'react-router';", "Redirect"),
    ("import { z } from 'zod';\nz.object({}).merge(other);", "merge"),
    ("const url = require('url');\nurl.parse(address);", "parse"),
    ("const os = require('os');\nos.tmpDir();", "tmpDir"),
    ("import { ReactQueryCacheProvider } from '@tanstack/react-query';", "ReactQueryCacheProvider"),
    ("import { empty } from 'rxjs';", "empty"),
    ("import { Model } from 'mongoose';\nModel.findOneAndRemove({});", "findOneAndRemove"),
]
# Written before keywords were first checked.
PYTHON_KEYWORDS = [
    ("pd.read_csv(p, error_bad_lines=False)", "error_bad_lines"),
    ("pd.read_csv(p, squeeze=True)", "squeeze"),
    ("pd.read_excel(p, sheetname=0)", "sheetname"),
    ("pd.concat(frames, join_axes=axes)", "join_axes"),
    ("df = pd.DataFrame(x)\ndf.to_csv(p, line_terminator='')", "line_terminator"),
    ("df = pd.DataFrame(x)\ndf.fillna(method='ffill')", "method"),
    ("df = pd.DataFrame(x)\ndf.groupby('a', axis=1)", "axis"),
    ("df = pd.DataFrame(x)\ndf.drop_duplicates(take_last=True)", "take_last"),
    ("np.histogram(a, normed=True)", "normed"),
    ("np.percentile(a, 50, interpolation='lower')", "interpolation"),
    ("from scipy import linalg\nlinalg.solve(a, b, sym_pos=True)", "sym_pos"),
    ("from scipy.sparse.linalg import cg\ncg(a, b, tol=1)", "tol"),
    ("from flask import send_file\nsend_file(p, attachment_filename='a')", "attachment_filename"),
    ("from django.shortcuts import render\nrender(r, t, context_instance=c)", "context_instance"),
    ("from django.dispatch import Signal\nSignal(providing_args=[])", "providing_args"),
    ("from urllib3 import Retry\nRetry(method_whitelist=[])", "method_whitelist"),
    ("from sqlalchemy import MetaData\nMetaData(bind=engine)", "bind"),
    ("from jinja2 import Environment\nEnvironment(auto_escape=True)", "auto_escape"),
    ("import asyncio\nasyncio.sleep(1, loop=loop)", "loop"),
    ("import random\nrandom.shuffle(x, random=f)", "random="),
]
# Written when options were checked in other packages, and before they were in these.
TYPESCRIPT_OPTIONS = [
    ("import { useQuery } from '@tanstack/react-query';\nuseQuery({ queryKey, cacheTime: 5 });", "cacheTime"),
    (
        "import { useQuery } from '@tanstack/react-query';\nuseQuery({ queryKey, onSuccess() {} });",
        "onSuccess",
    ),
    ("import * as q from '@tanstack/react-query';\nq.useMutation({ useErrorBoundary: true });", "useError"),
    ("import { QueryClient } from '@tanstack/react-query';\nnew QueryClient({ logger });", "logger"),
    ("import mongoose from 'mongoose';\nmongoose.connect(url, { useCreateIndex: true });", "useCreateIndex"),
    ("import { createRoot } from 'react-dom/client';\ncreateRoot(node, { hydrate: true });", "hydrate"),
    ("import { format } from 'date-fns';\nformat(day, 'P', { awareOfUnicodeTokens: true });", "awareOf"),
    ("import fs from 'node:fs';\nfs.rmdirSync(path, { recursive: true });", "recursive"),
    ("import express from 'express';\nexpress.static(folder, { hidden: true });", "hidden"),
    ("import axios from 'axios';\naxios.create({ baseUrl: url });", "baseUrl"),
    ("import { z } from 'zod';\nz.string({ required_error: 'a' });", "required_error"),
    ("import { retry } from 'rxjs';\nretry({ attempts: 3 });", "attempts"),
]
# Remarks on the packages' own examples that are right, each confirmed by importing the package or reading it.
MISTAKES_IN_DOCS = (
    "numpy.strings.rsplit", "numpy.strings.split", "numpy.strings.join", "numpy.typing.NBitBase",
    "numpy.rand",
    "sqlalchemy.Metadata", "sqlalchemy.sql.UnaryExpression", "sqlalchemy.orm.properties.Composite",
    "sqlalchemy.orm.properties.Relationship", "date-fns/locale/eo.eoLocale", "DatabaseSync.createSQLTagStore",
    "react-router.unstable_getRSCStream", "react-router.unstable_RSCHydratedRouter",
    "react-router.unstable_createCallServer", "Buffer.slice", "process.process",
)  # fmt: skip


def examples(entry):
    """Changelogs are left out: they show what was removed."""
    if entry.kind != "error" and "Changelog" not in entry.name and "History" not in entry.name:
        blocks = ParsedMarkdown(to_markdown(entry.doc, entry.markup)).code_blocks
        yield from ((block.text, block.language) for block in blocks)


def entries_of(package):
    return list(
        importlib.import_module(f"lsp_search.installed.readers.{package.ecosystem}.reader").read(package)
    )


def remarks_on(code, language, stack, lookup):
    return [str(problem.message) for problem in check(code, language, stack, lookup)]


def measure(label, stack, changes, folder, verbose):
    entries = {package: entries_of(package) for package in select(stack).packages}
    bases = {top_module(base) for found in entries.values() for entry in found for base in entry.bases}
    entries |= {p: entries_of(p) for p in select(stack, bases).packages if p not in entries}
    (folder / label).mkdir()
    shards = shards_of(entries, folder / label)
    documented = [entry for found in entries.values() for entry in found]
    counts, times = Counter(), []
    for entry, code, language in {(c, g): (e, c, g) for e in documented for c, g in examples(e)}.values():
        lookup, started = Lookup(shards), time.process_time()
        found = []
        lookup.find = lambda name, find=lookup.find, found=found: found.append(r := find(name)) or r
        remarks = remarks_on(code, language, stack, lookup)
        if any(found):
            times.append(1000 * (time.process_time() - started))
            # The example of a deprecated function rightly uses it.
            remarks = [r for r in remarks if not (entry.deprecated and "deprecated" in r)]
            is_false = any(remark.split()[0] not in MISTAKES_IN_DOCS for remark in remarks)
            counts.update(all=1, any=bool(remarks), false=is_false)
            if verbose and remarks:
                print(f"    {entry.name}: {'; '.join(remarks)}")
    figure(f"{label}: own examples that use an installed name", counts["all"])
    figure(f"{label}: of those, with any remark", 100 * counts["any"] / counts["all"], "%")
    figure(f"{label}: of those, with a false alarm", 100 * counts["false"] / counts["all"], "%", at_most=1)
    figure(f"{label}: one check, p95", p95(times), "ms")
    measure_files(label, stack, entries, shards, verbose)
    for title, cases in changes.items():
        missed = [
            code
            for code, name in cases
            if not any(name in remark for remark in remarks_on(code, stack.language, stack, Lookup(shards)))
        ]
        figure(f"{label}: recall on {len(cases)} {title}", 1 - len(missed) / len(cases))
        if verbose:
            print("".join(f"    missed {code!r}\n" for code in missed), end="")


def measure_files(label, stack, entries, shards, verbose):
    """The packages' own code runs, so a name that it is said to lack counts as a false alarm."""
    files = {Path(p.location, e.path) for p, found in entries.items() if not p.standard for e in found}
    files = sorted(path for path in files if path.suffix in (".py", ".js", ".mjs", ".ts") and path.is_file())
    files = random.Random(0).sample(files, min(SOURCE_FILES, len(files)))
    alarms, lines, started = 0, 0, time.process_time()
    for path in files:
        code = path.read_text(encoding="utf-8", errors="replace")
        problems = check(code, path.suffix[1:], stack, Lookup(shards), strict=True)
        lacking = [f"{each.line + 1}: {each.message}" for each in problems if each.kind == "lacks"]
        alarms, lines = alarms + bool(lacking), lines + code.count("\n")
        if verbose and lacking:
            print(f"    {path}: {'; '.join(lacking[:3])}")
    figure(
        f"{label}: of {len(files)} source files, with a false alarm",
        100 * alarms / len(files),
        "%",
        at_most=1,
    )
    figure(f"{label}: 1,000 lines of a file", 1e6 * (time.process_time() - started) / lines, "ms")


def stack_of(path, language, settings):
    session = Session()
    session.open("buffer", path, language, "")
    return session.stack("buffer", path, None, settings)


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=os.environ.get("LSP_SEARCH_API_ENV"), help="its environment")
    parser.add_argument("--npm", type=Path, help="the project")
    parser.add_argument("--verbose", action="store_true", help="list each remark and each miss")
    options = parser.parse_args(arguments)
    with scratch() as folder:
        if options.python:
            stack = stack_of(folder / "main.py", "python", Settings(python_environment=options.python))
            changes = {
                "known changes": PYTHON_CHANGES,
                "held-back changes": PYTHON_HELD_BACK,
                "keywords": PYTHON_KEYWORDS,
            }
            measure("Python", stack, changes, folder, options.verbose)
        file = (
            options.npm.resolve() / "main.ts"
            if options.npm
            else installed_packages.project("code-checks").file
        )
        stack = stack_of(file, "typescript", Settings())
        changes = {
            "known changes": TYPESCRIPT_CHANGES,
            "held-back changes": TYPESCRIPT_HELD_BACK,
            "options": TYPESCRIPT_OPTIONS,
        }
        measure("TypeScript", stack, changes, folder, options.verbose)


if __name__ == "__main__":
    main(None)
