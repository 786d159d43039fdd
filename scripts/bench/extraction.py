"""Main-content extraction: word F1, code blocks, CPU and decoding, beside trafilatura."""

import re
from collections import Counter

_TARGET = r"\((?:[^()\n]|\([^()\n]*\))*\)"
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"


def words(text):
    text = re.sub(rf"!\[[^\]\n]*\]{_TARGET}", " ", text)
    text = re.sub(rf"\]{_TARGET}", "]", text)
    text = re.sub(r"(?m)^[ \t>]*(?:`{3,}|~{3,})[\w+#.-]*[ \t]*$", "", text)
    return Counter(re.findall(rf"[{_CJK}]|[^\W_{_CJK}]+", text.lower()))


def precision_recall_f1(output, truth):
    found, wanted = words(output), words(truth)
    overlap = (found & wanted).total()
    if not overlap:
        return 0, 0, 0
    precision, recall = overlap / found.total(), overlap / wanted.total()
    return precision, recall, 2 * precision * recall / (precision + recall)


def code_lines(text):
    lines = text.replace("\xa0", " ").replace("\u200b", "").split("\n")
    return [line.rstrip() for line in lines if line.replace(">", "").strip()]


def is_intact(block, output_lines):
    wanted = code_lines(block)
    for at, line in enumerate(output_lines):
        if line.endswith(wanted[0]) and not (prefix := line.removesuffix(wanted[0])).strip(" \t>"):
            if output_lines[at : at + len(wanted)] == [prefix + line for line in wanted]:
                return True
    return False
