"""Keeps the ordinary words of Chinese text."""

import re
from collections.abc import Callable

from lsp_search.common.words import HAN
from lsp_search.query import lexicon

FAILURE = re.compile(
    "错误|失败|异常|无法|不能|不存在|找不到|未[定声找能]|拒绝|超时|无效|非法|缺少|没有|不是|不可|不支持"
)
BEFORE_VALUE = re.compile(
    "(?:用户名?|账[号户]|帐户|主机名?|服务器|数据库|[表列]名?|字段|客户|公司|项目|租户|角色|密码|关系|员工)$"
)
_LONGEST_WORD = 4


def is_chinese(text: str) -> bool:
    return len(re.findall(f"[{HAN}]", text)) * 3 > len(text.strip())


def public_stretches(run: str, is_suspect: Callable[[str], bool]) -> list[str]:
    """The run without its unknown characters, and without the words that may form a name with them."""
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
