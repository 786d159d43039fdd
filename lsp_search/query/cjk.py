"""Keeps the ordinary words of Chinese, Japanese and Korean text."""

import re
from collections.abc import Callable

from lsp_search.common.words import CJK, HAN
from lsp_search.query import lexicon

FAILURE = re.compile(
    "错误|失败|异常|无法|不能|不存在|找不到|未[定声找能]|拒绝|超时|无效|非法|缺少|没有|不是|不可|不支持"
    "|失敗|エラー|ません|拒否|無効|不正|切断|오류|실패|거부|없습니다|않습니다|잘못된|못했"
)
BEFORE_VALUE = re.compile(
    "(?:用户名?|账[号户]|帐户|主机名?|服务器|数据库|[表列]名?|字段|客户|公司|项目|租户|角色|密码|关系|员工"
    "|ユーザー?名?|テーブル|データベース|ホスト名?|사용자|테이블|데이터베이스)$"
)
_LONGEST_WORD = 4
_LONGEST_COMPOUND = 24
_KANA, _HANGUL = re.compile("[\u3041-\u30ff]"), re.compile("[\uac00-\ud7af]")
# A Japanese word ends where the script changes.
SCRIPT_RUN = re.compile(f"[\u3041-\u309f]+|[\u30a1-\u30fa\u30fc]+|[\uac00-\ud7af]+|[{HAN}]+")
_PARTICLES = frozenset("のはがをにでともへしたてるなかれい은는이가을를의에로과와도만한할된될됨함인")
_KOREAN_VERB = re.compile("..?.?[습합됩]니다")


def is_cjk(text: str) -> bool:
    return len(re.findall(f"[{CJK}]", text)) * 3 > len(text.strip())


def public_stretches(run: str, line: str, is_suspect: Callable[[str], bool]) -> list[str]:
    """The run without what may be a name. Its line tells Japanese from Chinese."""
    if not _HANGUL.search(run) and not _KANA.search(line):
        return _public_chinese(run, is_suspect)
    words = SCRIPT_RUN.findall(run)
    is_value = [
        at > 0 and BEFORE_VALUE.search(words[at - 1]) and word[0] > "\u309f" for at, word in enumerate(words)
    ]
    is_public = [
        _is_translated(word) and not is_suspect(word) and not value
        for word, value in zip(words, is_value, strict=True)
    ]
    return "".join(word if kept else " " for word, kept in zip(words, is_public, strict=True)).split()


def _is_translated(word: str) -> bool:
    """A word of tools' Japanese or Korean messages, or several such words with their particles."""
    ends = set() if _HANGUL.match(word) else {0}  # a Korean particle needs a word before it: 이가은 is a name
    for end in range(1, min(len(word), _LONGEST_COMPOUND) + 1):
        is_word = any(end - start > 1 and lexicon.is_translated_word(word[start:end]) for start in {0, *ends})
        if is_word or (end - 1 in ends and word[end - 1] in _PARTICLES):
            ends.add(end)
    return len(word) in ends or lexicon.is_translated_word(word) or bool(_KOREAN_VERB.fullmatch(word))


def _public_chinese(run: str, is_suspect: Callable[[str], bool]) -> list[str]:
    """Without its unknown characters, and without the words that may form a name with them."""
    words = _segment(run)
    unknown = {at for at, word in enumerate(words) if not lexicon.is_chinese_word(word)}
    dropped = set(unknown)
    for at, word in enumerate(words):
        is_plain = len(word) > 1 and (lexicon.is_common_chinese(word) or FAILURE.search(word))
        is_value = at > 0 and BEFORE_VALUE.search(words[at - 1]) and word not in "不未已的中名"
        if not is_plain and (is_value or unknown & {at - 1, at + 1} or is_suspect(word)):
            dropped.add(at)
    for at, word in enumerate(words):  # a given name is one or two characters after the family name
        if len(word) == 1 and at - 1 in dropped and word not in "不未已的":
            dropped.add(at)
    return "".join(" " if at in dropped else word for at, word in enumerate(words)).split()


def _segment(run: str) -> list[str]:
    """Into as few words as will do, an unknown character counting for more than any word."""
    best: list[tuple[int, int]] = [(0, 0)]  # the cost of each prefix, and where its last word starts
    for end in range(1, len(run) + 1):
        starts = range(max(0, end - _LONGEST_WORD), end)
        known = [(best[start][0] + 1, start) for start in starts if lexicon.is_chinese_word(run[start:end])]
        best.append(min([*known, (best[-1][0] + 3, end - 1)]))
    words, end = [], len(run)
    while end:
        words.append(run[best[end][1] : end])
        end = best[end][1]
    return words[::-1]
