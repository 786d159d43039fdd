"""An npm package's exports under the names that they are imported by, as `react-dom/client.createRoot`."""

import gc
import re
from collections import defaultdict
from collections.abc import Iterator

from lsp_search.context.stack import Package
from lsp_search.installed.entry import Entry
from lsp_search.installed.readers.files import PackageFiles
from lsp_search.installed.readers.guides import read_guides
from lsp_search.installed.readers.npm.built_ins import built_ins
from lsp_search.installed.readers.npm.entry_points import MAX_ENTRY_POINTS, entry_points, is_typed
from lsp_search.installed.readers.npm.program import Program, TooManyDeclarations
from lsp_search.installed.readers.npm.scopes import Scope
from lsp_search.installed.readers.raised import Patterns, RaisedErrors
from lsp_search.installed.readers.symbols import MAX_DEPTH, Symbol, publish

MAX_SCANNED_BYTES = 16_000_000  # of one package's scripts, for their error messages
MAX_SCRIPT_BYTES = 4_000_000

_ERRORS = Patterns(
    message=re.compile(
        r"(?:Error\(|console\.(?:error|warn)\(|(?:invariant|warning)\d?\([^\"'`;]{1,200},)\s*+"
        r"""(["'`])((?:\\.|(?!\1)[^\\]){12,1000}+)\1"""
    ),
    function=re.compile(
        r"(?:export |default |async |static )*(?:function\*? ([\w$]+)"
        r"|(?:const |let |var )?(?:[\w$]+\.)*([\w$]+) ?[=:] ?(?:async )?(?:function\b|\([^()]*\) =>)"
        r"|(?!(?:if|for|while|switch|catch|function)\b)([\w$]+) ?\([^()]*\) \{)"
    ),
)
_SCRIPT = re.compile(r"(?<!\.min)(?<!\.test)(?<!\.spec)(?<!\.production)(?<!\.profiling)\.[cm]?js$")
_UNSHIPPED = re.compile(r"node_modules|_*tests?_*|examples?|locales?|compiled|vendor|umd|\..*")


def read(package: Package) -> Iterator[Entry]:
    if not package.location:
        return
    files, name = PackageFiles(package.location), package.describes or package.name
    public = defaultdict(list)
    if name == "typescript":
        yield from built_ins(package.location)
    for entry in _exports(package.location, name):
        if entry.kind in ("function", "method"):
            public[entry.name.rpartition(".")[2]].append(entry.name)
        yield entry

    def name_of(function: str, _line: int) -> str:
        return public[function][0] if len(public[function]) == 1 else f"{name}.{function}".rstrip(".")

    if name == package.name:  # all that @types packages have besides is a README that says nothing
        errors = RaisedErrors(_ERRORS)
        for path, source in _scripts(files):
            yield from errors.read(source.decode(), path, name_of)
        yield from read_guides(package.location, name)


def _exports(folder: str, name: str) -> Iterator[Entry]:
    try:
        return _published(PackageFiles(folder), name, is_brief=False)
    except TooManyDeclarations:
        pass
    gc.collect()  # scopes refer to each other, so nothing else frees them
    entries = _published(PackageFiles(folder), name, is_brief=True)
    gc.collect()
    return entries


def _published(files: PackageFiles, name: str, is_brief: bool) -> Iterator[Entry]:
    listed, matched = entry_points(files)
    program = Program(
        files, name, {name + subpath: path for subpath, path in (matched | listed).items()}, is_brief
    )
    modules = {name + subpath: program.module(path) for subpath, path in listed.items()}
    # `lodash/chunk` only repeats `lodash.chunk`.
    repeated = dict(_as_imported(modules[name]).members()) if matched and name in modules else {}
    extra = [subpath for subpath in matched if subpath.rpartition("/")[2] not in repeated]
    files.has_refused |= len(extra) > MAX_ENTRY_POINTS
    for subpath in sorted(extra, key=lambda subpath: subpath.count("/"))[:MAX_ENTRY_POINTS]:
        if (scope := program.module(matched[subpath])) is not program.globals:
            modules[name + subpath] = scope
    # `fs` and `node:fs` are one module, and the one that has the docs is the real one.
    for specifier, scope in sorted(program.ambient.items(), key=lambda item: len(item[1].locals)):
        modules[specifier.removeprefix("node:")] = scope
    order = sorted(modules, key=lambda specifier: (modules[specifier] is program.globals, len(specifier)))
    roots = {scope: _as_imported(scope) for scope in modules.values()}
    entries = list(publish(((specifier, roots[modules[specifier]]) for specifier in order), "jsdoc"))
    if entries:
        entries[0].is_cut |= is_brief or files.has_refused
    return _marked(entries, name)


def _marked(entries: list[Entry], name: str) -> Iterator[Entry]:
    main = {entry.name.removeprefix(f"{name}.") for entry in entries if entry.name.startswith(f"{name}.")}
    for entry in entries:
        if entry.name.startswith(f"{name}/"):
            # `zod/v3.string` is another edition of `zod.string`, and most who ask want the main one.
            entry.internal |= entry.name.removeprefix(name).partition(".")[2] in main
            entry.internal |= entry.kind == "module" and not (entry.doc or entry.signature)
        # A script's undocumented names say nothing, and would hide those of its @types package.
        if entry.doc or is_typed(entry.path):
            yield entry


def _as_imported(module: Scope) -> Scope:
    """The module with the members of its value: people write `axios.get`, not `axios.default.get`."""
    value = module.value()
    for _ in range(MAX_DEPTH):  # `export = require("./other")`
        value = (value.value() if value and value.assigned else None) or value
    if not value:
        return module
    module.doc = module.doc or value.doc
    module.is_open |= bool(module.assigned) if value.kind == "class" else value.is_open
    if value.kind == "class":
        own_name = re.search(r"(?:class|function) (?!extends )([\w$]+)", value.signature)
        module.declared[own_name[1] if own_name else "default"] = value
    elif value.signature:
        own_name = re.match(r"\w+ ([\w$]+)", value.signature)
        module.signature, doc = value.description(own_name[1] if own_name else "default")
        module.doc = module.doc or doc
        module.declared = _inherited(value)
        module.extends += tuple(base for base in value.extends if base not in module.extends)
    return module


def _inherited(value: Symbol) -> dict[str, Symbol]:
    members: dict[str, Symbol] = {}
    lineage = [value]
    for current in lineage:
        members = dict(current.members()) | members
        bases = (base for base in current.bases() if isinstance(base, Symbol) and base not in lineage)
        lineage += bases if len(lineage) < MAX_DEPTH else ()
    return members


def _scripts(files: PackageFiles) -> Iterator[tuple[str, bytes]]:
    scanned = 0
    for folder, names in files.walk(lambda path: not _UNSHIPPED.fullmatch(path.rpartition("/")[2])):
        # A package often ships each file once for every module system.
        stems = {name.rpartition(".")[0]: name for name in names if _SCRIPT.search(name)}
        for path in (f"{folder}/{name}".lstrip("/") for name in stems.values()):
            if source := files.read(path, MAX_SCRIPT_BYTES):
                yield path, source
                if (scanned := scanned + len(source)) > MAX_SCANNED_BYTES:
                    return
