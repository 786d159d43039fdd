"""Reads one package: the wording of its messages, and the names that it defines."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from lsp_search.query.cjk import SCRIPT_RUN
from scripts.wordlists.packages import Source

_SKIPPED = re.compile(
    r"(^|/)(tests?|testing|testdata|__tests__|examples?|benches|docs?|man|datasets|_?vendor|node_modules"
    r"|compiled|driver|devtools|lexers|templates|tools|models/\w+)/|_test\.go$"
    r"|/locales?/(?!zh_(CN|Hans)|(de|es|fr|it|pt_BR|ru)/)|/(cs|ja|ko|pl|tr|zh-Hant|zh-tw)/"
)
_EUROPEAN_FILE = re.compile(r"(^|/)(de|es|fr|it|pt[-_][bB][rR]|ru)/.*\.(mo|json|dll)$")
_JAPANESE_OR_KOREAN = re.compile(r"/(ja|ko)(/.*\.(mo|json|dll)|\.json)$")
_CODE = {"py", "js", "mjs", "cjs", "go", "rs", "rb", "php", "java"}
_CATALOGUES = {"mo", "ftl", "properties", "class", "resources"}
_CHINESE_FILE = re.compile(r"zh[-_](CN|cn|Hans)")
_LITERAL = re.compile(
    rb'^[ \t]*(?:[#*]|//|/\*).*|"""(?s:.*?)"""'  # comments and docstrings are passed over
    rb"""|("[^"\n]*"|'[^'\n]*'|`[^`]{0,600}`)""",
    re.MULTILINE,
)
_PRINTABLE = re.compile(rb"[ -~]{12,}")
_SENTENCE = re.compile(r"[a-z]{2} [a-z]{2,} [a-zA-Z%]|\w{3} [a-z]{3,}: |[A-Z][a-z]+ [A-Za-z][a-z]{2,}\W?$")
_PACKED = re.compile("[A-Za-z][a-z]{19}")  # words run together, as in a compression dictionary
_RUN = re.compile(r"(?<![\w%$\\{./-])[A-Za-z]+(?:'t)?(?: [A-Za-z]+(?:'t)?)*(?![\w/=-]|\.\w)")
_COMPOUND = re.compile(
    r"(?<![\w%$\\{./-])(?=\w*(?:[-_.]\w|[a-z][A-Z]))"  # it has more than one part
    r"[A-Za-z]\w*+(?:[-.]\w++)*+(?![/%{-])"
)

_PYTHON = rb"^(?: {4}){0,2}(?:class|def|async def) ([A-Za-z]\w+|__\w+__)|^([A-Z][A-Z_\d]+) ?[:=]"
_DEFINITIONS = {
    "py": _PYTHON,
    "pyi": _PYTHON,
    "ts": rb"^ *(?:export |declare |abstract )*"
    rb"(?:class|interface|type|function|var|const|enum) ([A-Za-z]\w+)[ <(:]"
    rb"|^(?: {2}| {4}| {8})(?:readonly |static )?([a-z]\w+)\??[(<:]",
    "txt": rb"^pkg (?!syscall|debug)(?:[\w/]+/)?(\w+), (?:func|type|var|method \(.*?\)) (\w+)",
    "rs": rb"\bpub (?:const |unsafe |async )*(?:fn|struct|enum|trait|type|mod) ([A-Za-z]\w+)"
    rb"|macro_rules! (\w+)",
    "java": rb"^public (?:\w+ )*(?:class|interface|enum|@interface) (\w+)|^    public [^=(\n]* ([a-z]\w+)\(",
    "rbs": rb"^ *(?:class|module|def) (?:self\.)?([A-Za-z]\w+)",
    "rb": rb"^ *(?:class|module) ([A-Z]\w+)",
    "php": rb"^(?:\w+ )?(?:class|interface|trait) (\w+)",
    "h": rb"^extern [^(\n]*?\b([a-z]\w+) ?\(|^#\s*define\s+((?:E|SIG)[A-Z]+)\s"
    rb"|^ +(?:class|struct) ([a-z]\w+)",
    "xml": rb'name="T:[\w.]+\.(\w+)'
    rb'|name="[MP]:System\.(?:Linq\.|Threading\.Tasks\.|Collections\.Generic\.)?\w+`*\d?\.(\w+)',
}
_PATTERNS = {suffix: re.compile(pattern, re.MULTILINE) for suffix, pattern in _DEFINITIONS.items()}
# Where each language's standard library stands in the package that carries it.
_STANDARD = re.compile(
    r"^mypy/typeshed/stdlib/(?!tkinter|turtle|distutils|lib2to3|msilib|_msi|win|_win|curses|_curses|termios|xml)"
    r"|^typescript/lib/lib\.(es|dom\.d)|^@types/node/(?!inspector|ts\d|v8)|^golang.*/api/go1"
    r"|^rust-src/.*/library/(core|std|alloc)/src/(?!sys|os)"
    r"|^openjdk.*/java\.(base|sql|net\.http)/javax?/|^libruby.*/rbs-[\d.]+/core/|^libc6-dev/usr/include/\w+\.h"
    r"|^libc6-dev/.*/(errno|signum)[\w-]*\.h|^libstdc.*/c\+\+/12/bits/"
    r"|^dotnet/packs/.*/System\.(Runtime|Linq.*|Collections|Threading|Net\.Http|Text\.Json|Data\.Common)\.xml"
    r"|^dotnet/packs/.*/Microsoft\..*(Mvc\.Core|(Http|Mvc|Injection|Logging|Hosting)\.Abstractions)\.xml"
)


@dataclass
class Reading:
    messages: list[str] = field(default_factory=list)
    words: set[str] = field(default_factory=set)  # as written
    pairs: set[tuple[str, str]] = field(default_factory=set)
    compounds: set[str] = field(default_factory=set)  # identifiers and file names that messages mention
    chinese: set[str] = field(default_factory=set)
    european: set[str] = field(default_factory=set)  # the words of translated messages
    standard: set[str] = field(default_factory=set)
    defined: Counter[str] = field(default_factory=Counter)


def read(source: Source) -> Reading:
    reading = Reading()
    messages: set[bytes] = set()
    for path, data in _files(source):
        stem, _, suffix = path.rpartition("/")[2].rpartition(".")
        if _CHINESE_FILE.search(path):
            reading.chinese.update(re.findall("[\u4e00-\u9fff]+", _unescaped(data, suffix)))
        if _EUROPEAN_FILE.search(path):
            reading.european.update(
                re.findall(r"(?<![\w%-])[^\W\d_]{2,}\b", _unescaped(data, suffix).lower())
            )
        elif suffix in _CODE:
            messages.update(_LITERAL.findall(data))
        elif suffix in _CATALOGUES or data.startswith((b"\x7fELF", b"MZ")):
            messages.update(_PRINTABLE.findall(data))
        names = _defined(data, suffix)
        if suffix == "class" and "$" not in stem:
            names.add(stem.partition(".")[0])
        if _STANDARD.search(f"{source.name}/{path}"):
            reading.standard |= names | ({f"{stem}.h"} if source.name == "libc6-dev" else set())
        elif suffix != "txt" and "typeshed" not in path:
            reading.defined.update(names)
    for text in (message.decode(errors="replace") for message in sorted(messages) if b" " in message):
        if len(text) < 1000 and _SENTENCE.search(text) and not _PACKED.search(text):
            reading.messages.append(text)
            reading.compounds.update(_COMPOUND.findall(text))
            for run in _RUN.findall(text):
                reading.words.update(run.split())
                reading.pairs.update(pairwise(run.lower().split()))
    return reading


def translated_words(source: Source) -> set[str]:
    """Of its Japanese and Korean catalogues, without the lines that name authors and translators."""
    words = set()
    for path in source.folder.rglob("*"):
        if _JAPANESE_OR_KOREAN.search(path.as_posix()) and path.is_file():
            lines = re.split("[\n\0]", _unescaped(path.read_bytes(), ""))
            words.update(SCRIPT_RUN.findall("\n".join(line for line in lines if "@" not in line)))
    return words


def _defined(data: bytes, suffix: str) -> set[str]:
    matches = _PATTERNS[suffix].finditer(data) if suffix in _PATTERNS else ()
    return {name.decode() for match in matches for name in match.groups() if name}


def _unescaped(data: bytes, suffix: str) -> str:
    text = re.sub("(Last-Translator|Language-Team):.*", "", data.decode(errors="replace"))
    if suffix == "java":
        return re.sub(r"\\u([4-9][0-9A-Fa-f]{3})", lambda match: chr(int(match[1], 16)), text)
    return text


def _files(source: Source) -> Iterator[tuple[str, bytes]]:
    for path in sorted(source.folder.rglob("*")):
        name = path.relative_to(source.folder).as_posix()
        if path.is_symlink() or not path.is_file() or _SKIPPED.search(name):
            continue
        if path.suffix not in (".jar", ".zip"):
            yield name, path.read_bytes()
            continue
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                if not _SKIPPED.search(member):
                    yield f"{name}/{member}", archive.read(member)
