"""Finds what says where something is: paths, URLs, connection strings, hosts, addresses and e-mails."""

import re
from collections.abc import Iterator

from lsp_search.known.sites import address, official, site_kind
from lsp_search.known.technologies import technology
from lsp_search.query import lexicon
from lsp_search.query.spans import Kind, PrivateSpan

_END = r"""\s"'`<>|，。；：、（）“”‘’\x00"""
_SEGMENT = rf"(?:\\[ ]|\(x86\)|[^{_END}\\/:,;()])+"
# A folder's name may hold spaces, but a sentence that goes on after a path is not part of it.
_MORE = rf"(?:[ ](?!(?:and|or|to|in|is|not|from|for|with|at|on|but|vs|when|as)\b|[.~-]){_SEGMENT})"
_ROOT = r"""(?:
      (?<![A-Za-z0-9])/?[A-Za-z]:(?!//[a-z]+\.)      # a drive
    | (?<![\w\\])\\(?=\\[\w?.$-]+\\)                 # a share
    | %\w+% | \$\{?[A-Z_]+\}?                        # a variable
    | (?<![\w.~])(?:~[\w.-]*|\.\.?|@(?=/))           # home, here, or a bundler's alias
    | (?<![\w<*/.)\]+\#-])(?=/[\w.@~$\[])            # a slash that is not in a word, a tag or a sum
    | (?<![\x00-\x7f])(?=/[A-Za-z]+/) | (?<=-[IL])(?=/)
)"""
_PATH = re.compile(
    rf"""(?<=["'`“‘]){_ROOT}[\\/][^"'`”’\n]{{1,400}}(?=["'`”’])
    | {_ROOT} (?:[\\/]{{1,4}}{_SEGMENT}{_MORE}{{0,4}}(?=[\\/][^{_END}]))* [\\/]{{1,4}}
      (?: {_SEGMENT}(?<!\.[a-z]{{2}})(?<!\.[a-z]{{3}})                # unless it has its extension already:
          {_MORE}{{1,3}}(?<=\w)\.[a-z]{{2,4}}\b(?<!\.js)  # Q3 plan.xlsx
        | [A-Z][^\W\d]*(?:[ ][A-Z][a-z]+\b){{1,3}}                  # Jane Doe
        | {_SEGMENT}
      ) [\\/]?(?::\d+){{0,2}}""",
    re.VERBOSE,
)
_RELATIVE = re.compile(r"(?<![\w.@/\\-])[\w.@-]++(?:[\\/]{1,2}[\w.@\[\]+$-]++)+[\\/]?(?::\d+){0,2}")
_SOURCE_FOLDER = re.compile(r"(src|apps?|libs?|packages|services|internal|cmd|pkg|tests?|home|Users)[\\/]")
_FILE = re.compile(r"\.[A-Za-z]\w{0,9}(?::\d+){0,2}\.?$")
_ACCOUNT = re.compile(r"[A-Z][A-Z\d-]+\\{1,2}[a-z][\w.$-]+")
_URL = re.compile(
    rf"(?<![A-Za-z0-9+])(?:jdbc:[\w:]{{1,30}}@|(?:jdbc:)?[A-Za-z][\w+-]{{1,30}}:(?:\w+:)?//)[^{_END}]+"
)
_SETTING = re.compile(
    r"""\b(?:server|host(?:name|addr)?|data[ ]source|database|dbname|initial[ ]catalog|endpoint
      |user(?:[ ]?(?:id|name))?|uid|account[ ]?name)
    =(?:[^;\n=]{1,80};|"[^"\n]*"|'[^'\n]*'|[^\s;]+)""",
    re.VERBOSE | re.IGNORECASE,
)
_EMAIL = re.compile(
    r"""(?<![\w.+%/@-])[\w.+%-]+(?:@|%40)
    (?!(?:v?\d+(?:\.[\dx]+){0,2}(?:-[a-z]+[.\d]*)?|latest|next|beta|canary|main)(?![\w-]|\.\w))  # react@18
    [\w-]+(?:\.[\w-]+)*(?::[\w~/.-]+)?""",
    re.VERBOSE,
)
_NUMERIC = re.compile(
    r"""(?<![\w.])(?<!version[ ])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)(?:[:/]\d+)?(?:/[\w./-]*)?  # IPv4
    | \bip(?:-\d{1,3}){4}\b
    | (?<![\w:])\[?(?=[a-f:]*\d)[0-9a-f]{4}(?:(?::[0-9a-f]{1,4}){7}|(?::[0-9a-f]{1,4}){0,6}::[0-9a-f:]*)
      (?![\w:])(?:%\w+)?\]?(?:[:/]\d+)?                                                  # IPv6
    | (?<![\w:-])[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}(?![\w:])                              # a network card
    | (?<![\w.])(?:\+\d{10,14}|1[3-9]\d{9})(?![\w.])                                     # a telephone
    | \barn:aws[\w-]*:\S+""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_HOST = re.compile(
    r"(?<![\w-])(?<![\w-]\.)((?:[\w-]+\.)*([\w-]+))(:\d{2,5}(?![\w-]|[.:]\w))?((?:/[\w.@~%+-]*)*)", re.ASCII
)


def find_locations(text: str) -> Iterator[PrivateSpan]:
    for url in _URL.finditer(text):
        found = url[0].rstrip(".,:;)]")
        scheme = found.partition(":")[0].lower()
        kind: Kind = "path" if scheme == "file" else "address" if scheme.startswith("http") else "connection"
        yield PrivateSpan(url.start(), url.start() + len(found), kind)
    patterns: dict[re.Pattern[str], Kind]
    patterns = {_SETTING: "connection", _EMAIL: "email", _NUMERIC: "address", _PATH: "path"}
    for pattern, kind in patterns.items():
        yield from (PrivateSpan(*match.span(), kind) for match in pattern.finditer(text))
    yield from (PrivateSpan(*match.span(), "address") for match in _HOST.finditer(text) if _is_host(match))
    yield from (
        PrivateSpan(*match.span(), "path") for match in _RELATIVE.finditer(text) if _is_path(match[0])
    )


def is_public_site(url: str) -> bool:
    """A documentation site, forum, registry or forge. `url` may lack its scheme."""
    page = address(url)
    return bool(page.host in lexicon.group("places") or official(page) or site_kind(page))


def is_inner_host(host: str) -> bool:
    last = host.rpartition(".")[2].lower()
    return last in lexicon.group("inner domains") or last.isdigit() or "." not in host


def _is_host(match: re.Match[str]) -> bool:
    name, last, port, _ = match.groups()
    first, *rest = name.split(".")
    if not rest:
        return bool(port and len(port) > 4 and not name.isdigit() and not technology(name))
    # `threading.local`, `scipy.io` and `java.net` are code.
    is_code = len(rest) == 1 and (technology(first) or lexicon.owner_of(first) == lexicon.STANDARD)
    is_cased_as_host = last.islower() or name.isupper()
    if is_cased_as_host and last.lower() in lexicon.group("inner domains") | lexicon.group("public domains"):
        return bool(port) or not (is_code or technology(name) or first in ("org", "com", "java", "javax"))
    return bool(port) and last.isalpha()


def _is_path(candidate: str) -> bool:
    """As against `and/or`, `net/http`, `@scope/name`, `sys/types.h` and `Illuminate\\Support\\Str`."""
    segments = re.split(r"[\\/]+", candidate.strip("\\/"))
    if _SOURCE_FOLDER.match(candidate) or _ACCOUNT.fullmatch(candidate):
        return True
    if re.fullmatch(r"(?:[A-Z]\w*\\)+[A-Z]\w*", candidate):
        return False
    is_public = candidate.startswith("@") or technology(segments[0].partition("@")[0])
    if _FILE.search(candidate):
        is_header = candidate.endswith((".h", ".hpp")) and (
            is_public or segments[0] in ("sys", "linux", "bits")
        )
        return not is_header and not technology(segments[-1])
    unknown = (
        s for s in segments if not (lexicon.is_made_of_words(s) or lexicon.owner_of(s) or technology(s))
    )
    return len(segments) > 2 and not is_public and "." not in segments[0] and any(unknown)
