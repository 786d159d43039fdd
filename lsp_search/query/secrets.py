"""Finds credentials: by their own shape, by what stands before them, or because they are the user's keys."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from lsp_search.common.settings import Settings
from lsp_search.common.words import identifier_parts
from lsp_search.known.technologies import technology
from lsp_search.query import lexicon
from lsp_search.query.spans import PrivateSpan, replace

MASK = "•••"

_LABEL = r"""(?:pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd?|pin|sig|auth|dsn)|secret|token|credentials?
    |(?:api|access|secret|private|account|license|signing|encryption|app|master)[ _-]?key(?:_id|_base)?
    |[_?&-]key|signature|session_?id|密码|口令|密钥|令牌)"""
_NO_VALUE = r"(?!(?:none|null|nil|true|false|undefined)(?![^\s,;)])|os\.(?:environ|getenv)|process\.env)"
_QUOTED = r"""(?:\\?"[^"\n]+"?|'[^'\n]+'?|`[^`\n]+`|“[^”\n]+”|\{[^}\n]+\})"""
# The secret is the last group that matched, or else the whole match.
_SHAPES = re.compile(
    r"""-----BEGIN[ A-Z0-9]{0,40}-----(?s:.*?)(?:-----END[ A-Z0-9]{0,40}-----|\Z)
    | (?<![A-Za-z0-9])(?:
        eyJ[\w-]{8,}(?:\.[\w-]*){0,4}
      | (?:[sprw]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|ya29\.|dop_v1_|shpat_
          |dckr_pat_|hvs\.|GOCSPX-|pypi-AgE)[\w.-]{8,}
      | sk-(?!learn)[\w-]{12,} | (?:npm|hf|gsk|r8)_[A-Za-z0-9]{24,} | SG\.[\w-]{16,}\.[\w-]+
      | (?:AKIA|ASIA|LTAI|AKID)[A-Za-z0-9]{12,} | AIza[\w-]{20,}
      | [0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12} | [0-9a-fA-F]{24,}
      | \d{4}(?:[ -]\d{4}){3} | \$(?:2[aby]|argon2\w{1,2}|[156])\$\S{16,}
    )
    | ://([^\s/@:]*:\S{1,200}|[^\s/@:]{16,200})@
    | (?<![\w:.-])[\w.-]{1,64}:([^\s/:@]\S{0,200})@(?:tcp\(|[\w.-]+[:/])
    | (?<!\S)(?:-u|--user)[ =]?[^\s:]{1,64}:(\S+)
    | \b(?:mysql\w*|mariadb|sshpass|redis-cli|docker\ login)\b[^\n]{0,120}?\ (?:-p\ ?|-a\ )([^\s-]\S*)
    """,
    re.VERBOSE | re.ASCII,
)
_ASSIGNED = re.compile(
    rf"""{_LABEL}\\?["'\]]{{0,2}}[ ]?(?:=>|:=|=(?!=))[ ]?{_NO_VALUE}({_QUOTED}|[^;=\n]{{1,80}};|\S+)
    | {_LABEL}\\?["']?[ ]?[:：][ ]*({_QUOTED})
    | (?:password|passwd|passphrase|secret|api[ _-]?key)[ ](?:is[ ])?({_QUOTED})
    | (?:\w_{_LABEL}|(?<![\w ])password|密码)["']?[:：][ ]*([^\s:]+)
    | --(?:\w+-)?{_LABEL}[ ]({_QUOTED}|[^\s-]\S*)
    | [?&\#;](?:[\w-]*[_-])?(?:code|jwt|ticket|otp|nonce|session|\w*sess(?:ion)?id|sid|assertion)=([^\s&\#]+)
    | identified[ ]by[ ]({_QUOTED})
    | authorization["']?[:=][ ]*["']?(?:bearer|basic|token|digest)[ ]+([\w.~+/=-]{{8,}})
    | cookie["']?:[ ]*((?:[\w.-]+=[^\s;]*;?[ ]?)+)
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# After a label with no sign of assignment, only what does not read as a word is taken for its value.
_MENTIONED = re.compile(
    rf"""(?:{_LABEL}|\bbearer|\bbasic|\bkey|authorization)
    (?:[ ]?[:：是为][ ]*|[ ](?:is[ ]|was[ ])?)(?=([!-~]{{6,}}))""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# A version, a word, or a standard's name with its number: `uuidv7`, `django5`, `erc721`.
_TERM = re.compile(r"(?:(?P<stem>[A-Za-z]+?)v?[-#]?[\d.]{1,7}(?:id|j)?|[\d.]{1,7})[?,.]?|\D*")
_PASSWORD = re.compile("(?i)pass|pw|pin|密码|口令")
_SYMBOL_INSIDE = re.compile(r"\w[!@#$%^&*]+\w")
_LONG_RUN = re.compile(r"[A-Za-z0-9+/_-]{16,}={0,2}")
_UNBROKEN = re.compile(r"[A-Z0-9]{24,}|[a-z0-9]{32,}")
_LONGEST_NAME = 200
_LONGEST_ACRONYM = 4


def find_secrets(text: str, settings: Settings) -> Iterator[PrivateSpan]:
    for key in settings.secrets():
        for match in re.finditer(f"{re.escape(key)}|{re.escape(quote(key, safe=''))}", text, re.IGNORECASE):
            yield PrivateSpan(*match.span(), "secret")
    for pattern in (_SHAPES, _ASSIGNED):
        for match in pattern.finditer(text):
            yield PrivateSpan(*match.span(match.lastindex or 0), "secret")
    position = 0
    while mention := _MENTIONED.search(text, position):
        position = mention.end()
        if not _is_term(mention[1], is_password=bool(_PASSWORD.match(mention[0]))):
            position = mention.end(1)
            yield PrivateSpan(*mention.span(1), "secret")
    for match in _LONG_RUN.finditer(text):
        if _looks_random(match[0]):
            yield PrivateSpan(*match.span(), "secret")


def mask_secrets(text: str, settings: Settings) -> str:
    return replace(text, find_secrets(text, settings), lambda _: MASK)


def _is_term(word: str, *, is_password: bool) -> bool:
    term = _TERM.fullmatch(word)
    if not term or _SYMBOL_INSIDE.search(word):
        return False
    stem = (term["stem"] or "").lower()
    is_known = not stem or stem in lexicon.group("standards") or technology(stem) is not None
    # `hunter2` is a password after `password`. After `key` or `token`, a short stem is a standard's name.
    return is_known or (
        not is_password and len(stem) <= _LONGEST_ACRONYM and len(word) <= 2 * _LONGEST_ACRONYM
    )


def _looks_random(run: str) -> bool:
    """A long name falls into words at its capitals and digits. A key falls into crumbs, or not at all."""
    if len(run) > _LONGEST_NAME or _UNBROKEN.search(run):
        return True
    pieces = identifier_parts(run)
    breaks = len(pieces) - len(re.findall("[A-Za-z0-9]+", run))
    in_words = sum(len(piece) for piece in pieces if len(piece) > 3 and lexicon.is_word(piece))
    return breaks >= 4 and breaks * 7 >= len(run) and in_words * 3 < len(run)
