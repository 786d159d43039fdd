"""reST documents and Python docstrings as Markdown.

Few docstrings are valid reST: they mix it with numpydoc, Google style, Markdown and aligned plain text.
So this reads by indentation and never rejects anything, where docutils would report errors.
"""

import re
from collections.abc import Callable, Sequence

from lsp_search.common.escape import code_block, escape_line_start
from lsp_search.markup import rst_fields as fields
from lsp_search.markup import rst_tables as tables
from lsp_search.markup.blocks import (
    dedent,
    hang,
    indented_end,
    labelled,
    pipe_table,
    quote,
    read_fence,
    run_end,
    split_lines,
)
from lsp_search.markup.rst_directives import directive
from lsp_search.markup.rst_inline import Inline

MAX_DEPTH = 12  # of nested blocks; deeper text is shown as it is
MAX_UNMARKED_LINES = 60  # looked at to tell code from prose

Block = tuple[str, int]  # Markdown, and the line after its source
Reader = Callable[[Sequence[str], int], Block | None]

_RULE = re.compile(r"""([-=~^"'*+#_`.:])\1{2,}""")
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?) ?::(?: +|$)(.*)")
_FOOTNOTE = re.compile(r"\.\. +(\[[\w#*]+\].*)")
_TARGET = re.compile(r"\.\. _`?([^:`\n]+)`?:\s+(https?://\S+)")
BULLET = re.compile(r"(?:[-*+•]|\(?(\d{1,3}|#)[.)]) +(?=\S)")
_MKDOCS_NOTE = re.compile(r'(?:!!!|\?\?\?\+?) +(\w+)(?: +"(.*)")?')
_RELATIVE_LINK = re.compile(r"\[[^\[\]]*\]\(\.\.?/\S*\)")
_DASHED_TERM = re.compile(r"(\*{0,2}\w[\w.]*) +--? +(?=\S)")
_COLUMNS = re.compile(r"[^\s.:] {3,}\S")
_CODE_LINE = re.compile(
    r"\s*(?:(?:from \S+ )?import \S|(?:async )?(?:def|class|with|for|if|while|try)\b.*:$|@\w|# |\$ "
    r"|[\w.\[\]'\"]+(?:, \w+)* [+|]?= \S|(?:await )?[\w.]+\((?:.*[),])?(?: +#.*)?$|[\[{]$)"
)


def rst_to_markdown(text: str, *, is_docstring: bool) -> str:
    first, *rest = (line.rstrip() for line in split_lines(text.expandtabs()))
    lines = [first.lstrip(), *dedent(rest)] if is_docstring else dedent([first, *rest])
    if is_docstring and first.endswith("::") and next(filter(None, lines[1:]), " ")[0] != " ":
        lines[1:] = (line and f"    {line}" for line in lines[1:])  # dedenting took the block's own indent
    return RstConverter(Inline(link_targets(text)), "python" if is_docstring else "text").convert(lines)


def link_targets(text: str) -> dict[str, str]:
    """The addresses that `.. _name: address` lines give, by name in lower case."""
    return {name.lower(): url for name, url in _TARGET.findall(text)}


def looks_like_code(line: str) -> bool:
    return bool(line.lstrip().startswith(">>>") or _CODE_LINE.match(line))


def title_at(lines: Sequence[str], index: int) -> tuple[str, str, int] | None:
    """The section title that starts on this line: its text, its style, and the line after it."""
    if not (_RULE.match(lines[index]) or (index + 1 < len(lines) and _RULE.match(lines[index + 1]))):
        return None
    first, second, third = [*(line.rstrip() for line in lines[index : index + 3]), "", ""][:3]
    if _RULE.fullmatch(first):
        return (second.strip(), first[:2], index + 3) if second.strip() and third == first else None
    if first[:1].strip() and _RULE.fullmatch(second) and (second[0] in "-=" or len(second) >= len(first)):
        return first, second[0], index + 2
    return None


class RstConverter:
    """Each block method reads what starts on line `at`, or returns None if it is not of its kind."""

    def __init__(self, inline: Inline, language: str) -> None:
        self.inline = inline
        self.language = language
        self.title_styles: list[str] = []
        self.section = ""
        self.depth = 0

    def convert(self, lines: Sequence[str]) -> str:
        if self.depth >= MAX_DEPTH:
            return code_block("\n".join(lines), "text")
        self.depth += 1
        parts: list[str] = []
        at = 0
        while at < len(lines):
            if not lines[at]:
                at += 1
                continue
            for read in self._readers(lines[at]):
                if found := read(lines, at):
                    break
            else:
                found = self._text(lines, at)
            block, at = found
            if block:
                is_tight = (
                    parts and BULLET.match(block) and BULLET.match(parts[-1]) and "\n\n" not in parts[-1]
                )
                parts += ["\n" if is_tight else "\n\n", block]
        self.depth -= 1
        return "".join(parts[1:])

    def _readers(self, line: str) -> Sequence[Reader]:
        """The kinds of block, other than a paragraph, that may start with this line."""
        return (
            self._indented, self._doctest, self._table, self._title, self._fence, self._explicit,
            self._fields, self._google, self._quote, self._list_item, self._numpy_item, self._aligned,
        )  # fmt: skip

    def _heading(self, rank: int, text: str) -> str:
        return f"{'#' * min(6, 2 + rank)} {self.inline(text)}"

    def _directive(self, name: str, argument: str, body: list[str]) -> str:
        return directive(name, argument, body, self.convert)

    def _indented(self, lines: Sequence[str], at: int) -> Block | None:
        if not lines[at][0].isspace():
            return None
        end = max(indented_end(lines, at), at + 1)
        return self._unmarked(dedent(lines[at:end])), end

    def _unmarked(self, body: list[str]) -> str:
        """An indented block that nothing announced: code, aligned columns, or more prose."""
        if _CODE_LINE.match(body[0]):
            return code_block("\n".join(body), self.language if self.language != "text" else None)
        is_markup = body[0].startswith((">>>", "..", "==", "+-", ":", "```")) or BULLET.match(body[0])
        if not is_markup and sum(bool(_COLUMNS.search(line)) for line in body) >= max(2, len(body) // 4):
            return code_block("\n".join(body), "text")
        return self.convert(body)

    def _doctest(self, lines: Sequence[str], at: int) -> Block | None:
        if not lines[at].startswith(">>>"):
            return None
        end = at + 1
        while end < len(lines) and (lines[end] or "".join(lines[end + 1 : end + 2]).startswith(">>>")):
            end += 1
        shown = (
            line.partition("# doctest:")[0].rstrip().replace("<BLANKLINE>", "") for line in lines[at:end]
        )
        return code_block("\n".join(shown), "python"), end

    def _table(self, lines: Sequence[str], at: int) -> Block | None:
        if lines[at].startswith("|"):  # Markdown's table, or reST's line block
            end = run_end(lines, at, lambda line: line.startswith("|"))
            if end > at + 1 and "-" in lines[at + 1] and not lines[at + 1].strip("|-: "):
                return "\n".join(lines[at:end]), end
            if lines[at].startswith("| "):
                return "\\\n".join(self._prose([line[1:]]) for line in lines[at:end] if line[1:]), end
        if not (tables.GRID_BORDER.fullmatch(lines[at]) or tables.SIMPLE_BORDER.fullmatch(lines[at])):
            return None
        end = tables.table_end(lines, at)
        if rows := tables.table_rows(lines[at:end]):
            return pipe_table([[self.inline(cell) for cell in row] for row in rows]), end
        end = run_end(lines, end, bool)
        return code_block("\n".join(lines[at:end]), "text"), end

    def _title(self, lines: Sequence[str], at: int) -> Block | None:
        if not (title := title_at(lines, at)):
            if lines[at][0].isalpha():
                return None
            if re.match("#{1,5} [A-Z]", lines[at]) and not any(lines[at + 1 : at + 2]):
                return "#" + lines[at], at + 1
            return ("", at + 1) if _RULE.fullmatch(lines[at]) and lines[at][0] not in "`~" else None
        text, style, end = title
        if style == "``":
            return None
        if style not in self.title_styles:
            self.title_styles.append(style)
        self.section = text.lower()
        return self._heading(self.title_styles.index(style), text), end

    def _fence(self, lines: Sequence[str], at: int) -> Block | None:
        if not (found := read_fence(lines, at)):
            return None
        language = re.match(r"[{.]*([\w+#-]*)", found[0].info)
        return code_block("\n".join(found[0].lines), (language and language[1]) or self.language), found[1]

    def _explicit(self, lines: Sequence[str], at: int) -> Block | None:
        note = _MKDOCS_NOTE.match(lines[at])
        if not (note or lines[at] == ".." or lines[at].startswith((".. ", "__ "))):
            return None
        end = indented_end(lines, at + 1)
        body = dedent(lines[at + 1 : end])
        if note and _RELATIVE_LINK.fullmatch("".join(body)):  # it would lead nowhere
            return "", end
        if note:
            return quote(
                labelled(f"**{self._prose([note[2] or note[1].title()])}**", self.convert(body))
            ), end
        if found := _DIRECTIVE.match(lines[at]):
            return self._directive(found[1].lower().rpartition(":")[2], found[2], body), end
        if found := _FOOTNOTE.match(lines[at]):
            return hang("- ", self._prose([found[1], *body])), end
        return "", end  # a comment, link target or substitution

    def _fields(self, lines: Sequence[str], at: int) -> Block | None:
        end = at
        while end < len(lines) and (not lines[end] or fields.FIELD.match(lines[end])):
            end = indented_end(lines, end + 1)
        return (fields.field_list(lines[at:end], self.convert), end) if end > at else None

    def _google(self, lines: Sequence[str], at: int) -> Block | None:
        title = lines[at].removesuffix(":")
        if not _is_google_title(lines[at]) or (end := indented_end(lines, at + 1)) == at + 1:
            return None
        body = dedent(lines[at + 1 : end])
        body = body[next(index for index, line in enumerate(body) if line) :]
        is_named = title.lower() in fields.NAMED_SECTIONS
        text = fields.google_section(body, self.convert) if is_named else self._unmarked(body)
        return (f"## {title}\n\n{text}" if self.depth == 1 else labelled(f"**{title}**", text)), end

    def _quote(self, lines: Sequence[str], at: int) -> Block | None:
        end = run_end(lines, at, lambda line: line[:2] in (">", "> "))
        return (quote(self.convert([line[2:] for line in lines[at:end]])), end) if end > at else None

    def _list_item(self, lines: Sequence[str], at: int) -> Block | None:
        if not (found := BULLET.match(lines[at]) or _DASHED_TERM.match(lines[at])):
            return None
        wrapped = self._paragraph_end(lines, at, in_list=True)  # Markdown lets later lines go unindented
        end = indented_end(lines, wrapped)
        rest = lines[wrapped:end]
        is_aligned = rest and not rest[0] and not any(line[: found.end()].strip() for line in rest)
        rest = [line[found.end() :] for line in rest] if is_aligned else dedent(rest)
        text = self.convert([lines[at][found.end() :], *lines[at + 1 : wrapped], *rest])
        if found.re is _DASHED_TERM:
            return hang("- ", labelled(f"`{found[1]}`", text)), end
        return hang(f"{found[1].replace('#', '1')}. " if found[1] else "- ", text), end

    def _aligned(self, lines: Sequence[str], at: int) -> Block | None:
        """Unindented code or columns, which would be ruined as a paragraph."""
        if not (_CODE_LINE.match(lines[at]) or _COLUMNS.search(lines[at])):
            return None
        end = at + run_end(lines[at : at + MAX_UNMARKED_LINES], 1, bool)
        flush = [line for line in lines[at:end] if not line[0].isspace()]
        for pattern, language in ((_CODE_LINE.match, self.language), (_COLUMNS.search, "text")):
            if len(flush) > 1 and sum(bool(pattern(line)) for line in flush) > 0.7 * len(flush):
                return code_block("\n".join(lines[at:end]), language), end
        return None

    def _numpy_item(self, lines: Sequence[str], at: int) -> Block | None:
        if self.depth > 1 or self.section not in fields.NAMED_SECTIONS | fields.RESULT_SECTIONS:
            return None
        end = indented_end(lines, at + 1)
        item = fields.numpy_item(lines[at], dedent(lines[at + 1 : end]), self.section, self.convert)
        return (item, end) if item else None

    def _text(self, lines: Sequence[str], at: int) -> Block:
        end = self._paragraph_end(lines, at, in_list=False)
        paragraph, last = lines[at:end], lines[end - 1]
        body_end = indented_end(lines, end)
        body = dedent(lines[end:body_end]) if body_end > end else []
        if last.endswith("::"):
            text = self._prose([*paragraph[:-1], last[:-1] if last[-3:-2].strip() else last[:-2]])
            code = "\n".join(body)
            is_code = ">>>" in code or any(map(_CODE_LINE.match, body)) or code.endswith(")")
            language = "console" if code.lstrip().startswith("$ ") else "python" if is_code else "text"
            return (f"{text}\n\n{code_block(code, language)}".strip() if body else text), body_end
        if body and body[0] and (joined := self._continued(paragraph, body)):
            return joined, body_end
        return self._prose(paragraph), end

    def _continued(self, paragraph: Sequence[str], body: list[str]) -> str | None:
        """A paragraph with the indented lines right under it, unless those are a block of their own."""
        is_block = paragraph[-1].endswith(":") or BULLET.match(body[0]) or body[0][:3] in (">>>", ".. ")
        if is_block or sum(bool(_COLUMNS.search(line)) for line in body) > 1:
            return None
        is_term = len(paragraph) == 1 and len(paragraph[0]) < 50
        return self._term(paragraph, body) if is_term else self.convert([*paragraph, *body])

    def _term(self, term: Sequence[str], definition: list[str]) -> str:
        return hang("- ", labelled(self._prose(term).removesuffix(":"), self.convert(definition)))

    def _prose(self, lines: Sequence[str]) -> str:
        return escape_line_start(self.inline(" ".join(map(str.strip, lines)).strip()))

    def _paragraph_end(self, lines: Sequence[str], at: int, in_list: bool) -> int:
        end = at + 1
        while end < len(lines) and lines[end][:1].strip() and not self._interrupts(lines, end, in_list):
            end += 1
        return end

    def _interrupts(self, lines: Sequence[str], index: int, in_list: bool) -> bool:
        """Does this line start a block, although no blank line comes before it?"""
        line = lines[index]
        may_be_item = in_list or lines[index - 1].endswith((":", "."))
        return bool(
            line.startswith((">>>", "```", ".. "))
            or fields.FIELD.match(line)
            or _is_google_title(line)
            or title_at(lines, index)
            or (may_be_item and (BULLET.match(line) or _DASHED_TERM.match(line)))
        )


def _is_google_title(line: str) -> bool:
    title = line.lower().removesuffix(":")
    return line.endswith(":") and any(
        title in known for known in (fields.NAMED_SECTIONS, fields.RESULT_SECTIONS, fields.PROSE_SECTIONS)
    )
