"""Replies often quote a whole earlier post, which the reader has just read."""

import re

_QUOTE = re.compile(r"(?:^>.*\n?)+\n?", re.MULTILINE)
_NOT_WORDS = re.compile(r"\]\(\S*\)|[^\w\n]")
_KEY_LENGTH = 30
_SHORT = 120  # a quote this short picks out the remark that is being answered


class Quotes:
    """Is given the posts of one thread, in order."""

    def __init__(self) -> None:
        self._posts: list[str] = []
        self._seen: set[str] = set()

    def without_repeats(self, post: str) -> str:
        trimmed = _QUOTE.sub(self._unless_repeat, post).strip("\n") if "> " in post else post
        self._posts.append(post)
        return trimmed

    def _unless_repeat(self, quote: re.Match[str]) -> str:
        while self._posts:
            self._seen.update(line[:_KEY_LENGTH] for line in _lines(self._posts.pop()))
        lines = _lines(quote[0])
        size = sum(map(len, lines))
        repeated = sum(len(line) for line in lines if line[:_KEY_LENGTH] in self._seen)
        return "" if size > _SHORT and repeated > size / 2 else quote[0]


def _lines(markdown: str) -> list[str]:
    return _NOT_WORDS.sub("", markdown).split()
