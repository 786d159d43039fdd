"""The Markdown of MkDocs, MyST, VitePress, Docusaurus, Hugo, mdBook and MDX as CommonMark with marks.

These extensions change what counts as code, so no CommonMark parser can read a page until they are gone.
"""

import re
from collections.abc import Sequence
from operator import add

from lsp_search.common.escape import code_block, code_span, escape_inline
from lsp_search.guides.reading.includes import Includes
from lsp_search.guides.reading.marks import MARK, AnchorMark, DefinitionMark, Marks, StubMark, cross_reference
from lsp_search.guides.reading.sphinx import SphinxConverter, SphinxInline, sphinx_id
from lsp_search.markup.blocks import (
    Fence,
    dedent,
    indented_end,
    labelled,
    pipe_table,
    quote,
    read_fence,
    run_end,
)
from lsp_search.markup.rst import MAX_DEPTH, Block
from lsp_search.markup.rst_directives import ADMONITIONS, VERSION_NOTES, split_options

MAX_TAG_LINES = 60
MAX_TABLE_LINES = 1000

_NOTES = {*ADMONITIONS, "info", "pitfall", "callout", "aside", "alert", "admonition", "deprecated", "check"}
_ITEM = re.compile(r" *(?:[-*+]|\d{1,3}[.)]) {1,4}(?=\S)")
_MARKED_FENCE = re.compile(r" *(?:[-*+>]|\d+\.) +```[^`]*$")  # in a list's item or a quote
_MAY_OPEN = re.compile(
    r"[ \t]*(?:[`~:/!?=<{(%]|--8<|@include |&nbsp;$|\[\[?(?i:toc)\]|import |export |> \[!|\[\]\(\))"
)
_INDENTED = re.compile(
    r"""(?:!!!|\?\?\?\+?|(?P<tab>===)\+?) *(?P<kind>[\w-]*+)[\w -]*"""
    r"""(?:["'](?P<title>.*)["'])?"""
)
_FENCED = re.compile(r"(?P<mark>:{3,}|/{3,}) *(?P<kind>\{[\w:-]+\}|[\w.-]+)[ |\[]*(?P<title>.*?)\]?")
_AUTODOC = re.compile(r"::: +(\w+(?:\.\w+)*)")
_INCLUDE = re.compile(
    r"""\{\* *(?P<code>\S+)(?:.*?\bln\[(?P<lines>[\d:,]+)\])?.*\*\}|<<< +(?P<snippet>[^\s{]+).*"""
    r"""|\{!>? *(?P<a>[^\s!]+).*!\}|-+8<-+ +["'](?P<b>.+)["']"""
    r"""|(?:<!-- *)?@include:? *(?P<c>[^\s{]+?)(?:\{.*)?(?: *-->)?"""
    r"""|!!!include\((?P<f>[^()]+)\)!!!|\{\{ *#(?:rustdoc_)?include +(?P<d>\S+?) *\}\}"""
    r"""|\{%-? *include(?:-markdown)? +["'](?P<e>[^"']+)["'].*%\}"""
)
_ANCHOR = re.compile(
    r"""\((?P<label>[^()\s]+)\)=|(?:\[\]\(\))?\{:? *#(?P<id>[\w.:-]+) *\}"""
    r"""|<(?:a|span|div) +(?:id|name)=["'](?P<html>[^"']+)["'] *(?:/>|> *</\w+>)"""
)
_ESM = re.compile(r"""import (?:(?:.* from )?["'].*["'];?|\{)$|export (?:const|default|function|async) """)
_PARTIAL = re.compile(r"""(?m)^import (\w+) from ["'](.+\.mdx?)["']""")
_FIELD = re.compile(r"""(?m)^(\w+) ?[:=] +(?![>|\s])(["']?)(.*?)\2[ \t]{0,20}$""")
_EXPORTED = re.compile(r"""(?m)^export const (title|description) = "(.*)";?$""")
_MACRO = re.compile(r"\s*(?:(?:\{%.*?%\}|\{\{.*?\}\}) *)++$", re.DOTALL | re.MULTILINE)
_SHORTCODE = re.compile(r"\{\{[<%] *(/?)(\w[\w-]*+)([^{}\n]{0,300}?) *[>%]\}\}")
_HTML_HEADING = re.compile(r"""<h([1-6])\b(?:[^<>]{0,200}?\bid=["']([\w.:-]+))?[^<>]*>(.+)</h\1>""")
_TAG_START = re.compile(r"<([A-Z][\w.]*|div|details|section|figure|center)(?=[\s/>]|$)")
_TAG = re.compile(r"""<[\w.]+(?:[^<>"'{]|"[^"]*"|'[^']*'|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\})*+>""")
_ATTRIBUTE = re.compile(r"""\b(?:title|label|summary|filename|header|name)=["']([^"']+)["']""")
_FILE_NAME = re.compile(
    r"""\b(?:title|filename)=["']([^"']+)["']| \[([^\]\d][^\]]*)\]| ([\w/-]+\.[a-z]{2,4})\b"""
)
_CODE_IMPORT = re.compile(r"""\bfile=["']?(?:<rootDir>)?([^\s"'#]+)""")
_CODE_INCLUDE = re.compile(r"(?m)^[ \t]*+((?:\{!|--8<|\{\{).*)")
# What tells the site to highlight or annotate a line of code.
_CODE_NOTE = re.compile(
    r"(?m)^[ \t]*+(?:(?://|#|/\*|<!--) \[!code .{0,200}\](?: \*/| -->)?|<!--- \w+: (?:true|false) +--->)$\n?"
    r"| {0,20}(?://|#) (?:\[!code .{0,200}\]|\(\d+\)!)$"
)
_ICON = r":(?:material|octicons|fontawesome|simple)-[\w-]+: ?"
_INLINE = re.compile(
    r"(?=[`{\[<:])(?:\{(?:\w+:)*(?P<role>[\w-]+)\}`(?P<content>[^`]+)`"
    r"|(?P<ticks>`++).+?(?P=ticks)"
    r"|\[(?P<text>(?:`[^`]*`|[^\[\]`]){1,200})\]\[(?P<name>[\w.-]*)\]"
    r"|\{/\* ?#?(?P<id>[\w-]+) ?\*/\}$"
    r"|<summary>(?P<summary>.{0,300}?)</summary>"
    rf"|(?P<icon>{_ICON})"
    r"""|(?P<dropped>\{/\*.{0,2000}?\*/\}|(?<=[)`*])\{:? *(?:\.|\w+=)[^{}]*\}|\{(?:' '|" ")\}|</?>))"""
)


class DialectConverter:
    def __init__(self, marks: Marks, includes: Includes, path: str) -> None:
        self._marks = marks
        self._includes = includes
        self._sphinx = SphinxConverter(marks, includes)
        self._roles = SphinxInline({}, {})
        self._path = path
        self._defined = set[str]()  # the labels of links
        self._closed: set[str] = set()  # the elements that have an end tag
        self._partials: dict[str, str] = {}  # the components that are other files of Markdown
        self._depth = 0

    def document(self, text: str) -> str:
        fields, body = split_front_matter(text)
        if "{{" in body:
            body = body.replace("{{ $frontmatter.title }}", fields.get("title", ""), 1)
            body = _SHORTCODE.sub(_shortcode, body)
        self._defined.update(map(str.lower, re.findall(r"(?m)^ *\[([^\[\]\n]+)\]:", body)))
        self._closed.update(re.findall(r"</([\w.]+)>", body))
        self._partials.update(_PARTIAL.findall(text) if ".md" in text else ())
        return self._convert(body.split("\n"))

    def _convert(self, lines: Sequence[str]) -> str:
        if self._depth >= MAX_DEPTH:
            return code_block("\n".join(lines), "text")
        self._depth += 1
        parts = [""]
        margins = [0]  # where the content of each open list item starts
        at = 0
        while at < len(lines):
            line = lines[at]
            indent = len(line) - len(line.lstrip())
            if indent == len(line):
                parts += [""] if parts[-1] else []
                at += 1
                continue
            item = _ITEM.match(line)
            while indent < margins[-1] and (item or not parts[-1]):
                margins.pop()
            margins += [item.end()] if item else []
            if indent >= margins[-1] + 4 and not parts[-1] and self._is_indented_code(line):
                end = indented_end(lines, at, margins[-1] + 3)
                parts += lines[at:end]
                at = end
                continue
            found = self._block(lines, at) if _MAY_OPEN.match(line) else None
            if found and parts[-1] and MARK.fullmatch(found[0]) and line.lstrip().startswith("{"):
                parts[-1] += found[0]  # the id of the paragraph above
            elif found:
                margin = " " * max(width for width in margins if width <= indent)
                shown = [margin + part if part else "" for part in found[0].split("\n")] if found[0] else []
                parts += ["", *shown, ""][0 if parts[-1] else 1 : None if shown else -1]
            elif _MARKED_FENCE.match(line):
                found = "", run_end(lines, at + 1, lambda text: not text.rstrip().endswith("```")) + 1
                parts += lines[at : found[1]]
            else:
                parts.append(_INLINE.sub(self._inline, line))
            at = found[1] if found else at + 1
        self._depth -= 1
        return "\n".join(parts).strip("\n")

    def _is_indented_code(self, line: str) -> bool:
        """MDX has none, and extensions' own blocks are often indented further than CommonMark allows."""
        return not self._path.endswith(".mdx") and not re.match(
            r"\s*(?:```|!!!|\?\?\?|=== |:::|<[A-Z])", line
        )

    def _block(self, lines: Sequence[str], at: int) -> Block | None:
        """What starts on this line, without its margin, if it is not plain Markdown or is code."""
        line = lines[at].strip()
        if fenced := read_fence(lines, at):
            return self._fence(fenced[0]), fenced[1]
        if found := _INCLUDE.fullmatch(line):
            return self._include(found), at + 1
        if found := _ANCHOR.fullmatch(line):
            name = found[found.lastgroup or 0]
            return self._marks.add(AnchorMark(sphinx_id(name) if found["label"] else name, name)), at + 1
        if (found := _INDENTED.fullmatch(line)) and (found["kind"] or found["title"]):
            body, end = _indented_body(lines, at)
            return self._box("tab" if found["tab"] else found["kind"], found["title"], body), end
        if found := re.fullmatch(r"={2,3} +(\w[^=]*)", line):  # VitePress's tabs
            return self._box("tab", found[1], []), at + 1
        if found := _FENCED.fullmatch(line):
            last = _closing_mark(lines, at, found["mark"]) or (len(lines) if self._depth > 1 else None)
            if last and "." not in found["kind"]:
                return self._container(found["kind"], found["title"], dedent(lines[at + 1 : last])), last + 1
            if stub := _AUTODOC.fullmatch(line):
                body, end = _indented_body(lines, at)
                return self._autodoc(stub[1], body), end
        if line.startswith("> [!") and line.endswith("]"):  # GitHub's alerts
            end = run_end(lines, at, lambda text: text.lstrip().startswith(">"))
            return self._box(line[4:-1], None, [text.lstrip()[2:] for text in lines[at + 1 : end]]), end
        if after := self._end_of_unshown(lines, at):
            return "", after
        if line.startswith("<table") and (table := _html_table(lines, at)):
            return table
        if found := _HTML_HEADING.fullmatch(line):
            title = re.sub(r"</?a\b[^<>]*>", "", found[3])
            return f"{'#' * int(found[1])} {title}" + (f" {{#{found[2]}}}" if found[2] else ""), at + 1
        return self._element(lines, at)

    def _end_of_unshown(self, lines: Sequence[str], at: int) -> int | None:
        """The line after what only the site's builder can use: imports, macros, scripts and comments."""
        line = lines[at].strip()
        if _ESM.match(lines[at]) and (at == 0 or not lines[at - 1]):
            ends = (i for i in range(at + 1, len(lines)) if not lines[i - 1] and lines[i][:1].strip())
            return next(ends, len(lines))
        # Where a site has no macros, `{{ name }}` is an example of a template.
        has_variables = self._includes.layout.generator == "mkdocs"
        if re.match(r"\{%|\{\{ *\w+\(", line) or (has_variables and line.startswith("{{")):
            macro = _MACRO.match("\n".join(lines[at : at + MAX_TAG_LINES]).partition("\n\n")[0])
            return at + macro[0].count("\n") + 1 if macro else None
        if line == "{" and self._path.endswith(".mdx"):
            return indented_end(lines, at + 1, lines[at].index("{")) + 1
        if line.startswith("{/*") and "*/}" not in line:
            return run_end(lines, at, lambda text: "*/}" not in text) + 1
        return at + 1 if line in ("&nbsp;", "[[toc]]", "[TOC]") else None

    def _fence(self, fence: Fence) -> str:
        if directive := re.match(r"(\{[\w:-]+\}) *(.*)", fence.info):
            return self._container(directive[1], directive[2], fence.lines)
        if "hidden" in fence.info.split()[1:]:
            return ""
        language = re.sub(r"^[ {.]*([\w+#-]*).*", r"\1", fence.info).lower()
        text = "\n".join(fence.lines)
        if "[!code --]" in text:  # without the marks, old and new would look alike
            signs = (
                "-" if "[!code --]" in line else "+" if "[!code ++]" in line else " " for line in fence.lines
            )
            text, language = "\n".join(map(add, signs, fence.lines)), "diff"
        text = text.rpartition("// ---cut---\n")[2]  # Twoslash hides what only makes the example compile
        if "!" in text:
            text = _CODE_NOTE.sub("", text)
        text = _CODE_INCLUDE.sub(self._included_code, text)
        if not text.strip() and (imported := _CODE_IMPORT.search(fence.info)):
            text = self._includes.text(imported[1], {}) or ""
        if not text.strip():
            return ""
        code = code_block(text, language)
        name = _FILE_NAME.search(fence.info)
        return f"{code_span(name[name.lastindex or 0])}\n\n{code}" if name else code

    def _included_code(self, line: re.Match[str]) -> str:
        found = _INCLUDE.fullmatch(line[1].rstrip())
        return (self._includes.text(*_target_of(found)) or "").rstrip("\n") if found else line[0]

    def _include(self, found: re.Match[str]) -> str:
        target, options = _target_of(found)
        if found["code"] or found["snippet"] or not target.endswith((".md", ".mdx", ".txt")):
            return self._includes.code(target, options)
        return self._includes.prose(target, options, self.document)

    def _container(self, kind: str, title: str, body: Sequence[str]) -> str:
        if not kind.startswith("{"):
            return self._box(kind, title, body)
        # MyST's directives are Sphinx's, with Markdown inside.
        name = kind.strip("{}").rpartition(":")[2]
        options, content = split_options(body)
        if name == "eval-rst":
            return self._sphinx.document("\n".join(body))
        if name == "include" and title.endswith(".md"):
            return self._includes.prose(title, options, self.document)
        if name in VERSION_NOTES:
            return self._box("note", f"{VERSION_NOTES[name]} {title}", content)
        if name in _NOTES and name != "admonition":
            return self._box(name, None, [title, *content])
        if name in ("admonition", "tab", "tab-item", "tab-set", "dropdown", "grid", "card", "grid-item-card"):
            return self._box(name, "" if name == "grid" else title, content)
        name = "code-block" if name == "code-cell" else name
        if "code" not in name:
            body = [re.sub(r"\{([\w:-]+)\}`", r":\1:`", line) for line in body]
        # reST wants a blank line between a directive's options and its content.
        cut = len(body) - len(content)
        return self._sphinx.document("\n   ".join([f".. {name}:: {title}", *body[:cut], "", *body[cut:]]))

    def _box(self, kind: str, title: str | None, body: Sequence[str]) -> str:
        """A note is a quote. Tabs, groups and whatever has headings stay in the page's flow."""
        kind, text = kind.lower(), self._convert(body)
        is_note = kind in _NOTES
        title = title or ("See also" if kind == "seealso" else kind.capitalize() if is_note else "")
        title = re.sub(r"\{#[\w-]+\}|" + _ICON, "", title)
        label = f"**{_INLINE.sub(self._inline, title.replace('**', '').strip())}**" if title else ""
        if is_note and not re.search("(?m)^#{1,6} [^\n]*\n\n|\ufdd0", re.sub(r"(?s)```.*?```", "", text)):
            return quote(labelled(label, text))
        return f"{label}\n\n{text}".strip("\n")

    def _autodoc(self, name: str, options: Sequence[str]) -> str:
        listed = re.search(r"members:((?:\s+- \w+)+|.*)", "\n".join(options))
        members = None if not listed or "true" in listed[1].lower() else re.findall(r"\w+", listed[1])
        mark = DefinitionMark(kind="object", name=name, names=(name,), signature=name, anchor=name)
        stub = StubMark(name, None if members is None else tuple(members))
        return f"{self._marks.add(mark)}\n\n{self._marks.add(stub)}"

    def _element(self, lines: Sequence[str], at: int) -> Block | None:
        """A component or an HTML wrapper on lines of its own. Its content is Markdown."""
        if not (start := _TAG_START.match(lines[at].lstrip())):
            return None
        source = "\n".join(lines[at : at + MAX_TAG_LINES]).lstrip()
        if not (tag := _TAG.match(source)) or source[tag.end() :].partition("\n")[0].strip():
            return None
        name, first = start[1], at + tag[0].count("\n") + 1
        title = _ATTRIBUTE.search(tag[0])
        label = escape_inline(title[1]) if title else None
        audience = name.removesuffix("Only")  # as in Next.js's `<AppOnly>`
        if audience not in (name, "Client") and f"/{audience.lower()}/" not in f"/{self._path}":
            label = f"{audience} only"
        if name in self._partials:
            return self._includes.prose(self._partials[name].removeprefix("@site"), {}, self.document), first
        if name.endswith("Table") and tag[0].endswith("/>") and "\n" in tag[0]:  # its attributes are its rows
            return code_block(tag[0], "jsx"), first
        if tag[0].endswith("/>") or name not in self._closed:
            return "", first
        depth = 1
        for end in range(first, min(len(lines), first + 5000)):
            if name in lines[end]:
                depth += len(re.findall(rf"<{name}(?![\w.])(?![^<>]*/>)", lines[end]))
                depth -= lines[end].count(f"</{name}>")
                if depth <= 0:
                    body = [*lines[first:end], lines[end].replace(f"</{name}>", "")]
                    return self._box(name, label, dedent(body)), end + 1
        return "", first

    def _inline(self, found: re.Match[str]) -> str:
        if found["role"]:
            return self._roles.titled_role(found["role"], found["content"])
        if (text := found["text"]) and (found["name"] or text).lower() not in self._defined:
            is_subscript = found["name"].isdigit() or found.string[: found.start()][-1:].isalnum()
            return (
                found[0] if is_subscript else cross_reference(text, "any", found["name"] or text.strip("`"))
            )
        if found["id"] and found.string.lstrip().startswith("#"):
            return f"{{#{found['id']}}}"
        if found["summary"]:
            return f"\n**{found['summary'].strip()}**\n"
        return "" if found["dropped"] or found["icon"] or found["id"] else found[0]


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields that have one line of text, and the rest of the page."""
    found = re.match(r"(---|\+\+\+) *\n(.*?\n)??\1 *(?:\n|$)", text, re.DOTALL)
    if not found:
        return dict(_EXPORTED.findall(text) if "export const " in text else ()), text
    return {key: value for key, _, value in _FIELD.findall(found[2] or "")}, text[found.end() :]


def _shortcode(found: re.Match[str]) -> str:
    """One of Hugo's, as the address or the component that it stands for."""
    slash, name, arguments = found.groups()
    if name in ("ref", "relref"):
        return arguments.strip(' "')
    return f"<{slash}{name.title().replace('-', '')}{arguments}>"


def _html_table(lines: Sequence[str], at: int) -> Block | None:
    """Without its tags it would be indented text, which shows as code."""
    end = at + run_end(lines[at : at + MAX_TABLE_LINES], 0, lambda line: "</table>" not in line) + 1
    html, closed, rest = "\n".join(lines[at:end]).partition("</table>")
    if not closed or rest.strip() or re.search(r"```|<pre|\n *#|.<table", html.strip(), re.DOTALL):
        return None
    rows = [re.split(r"<t[hd]\b[^<>]*>", row)[1:] for row in re.sub("</t[hd]>", "", html).split("</tr>")]
    return (pipe_table(list(filter(None, rows))), end) if any(rows) else None


def _target_of(found: re.Match[str]) -> tuple[str, dict[str, str]]:
    """An include's file, and the lines or the named region after its `:` or `#`."""
    written = next(value for key, value in found.groupdict().items() if value and key != "lines")
    target, part = [*re.split("[:#]", written, maxsplit=1), ""][:2]
    part = found["lines"] or part
    return target, {"lines" if re.fullmatch(r"[\d:,]*", part) else "region": part}


def _indented_body(lines: Sequence[str], at: int) -> tuple[list[str], int]:
    margin = len(lines[at]) - len(lines[at].lstrip())
    end = indented_end(lines, at + 1, margin)
    return dedent(lines[at + 1 : end]), end


def _closing_mark(lines: Sequence[str], at: int, mark: str) -> int | None:
    """Some tools let one mark close nested blocks too, so if the marks do not pair up, the first counts."""
    depth, first = 0, None
    for index in range(at, min(len(lines), at + 2000)):
        line = lines[index].strip()
        if line.startswith(mark) and not line.startswith(mark + mark[0]):
            depth += -1 if line == mark else 1
            first = first or (index if line == mark else None)
            if depth == 0:
                return index
    return first
