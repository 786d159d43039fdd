"""A page of a Sphinx site as Markdown with marks."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from lsp_search.common.escape import code_block, escape_inline
from lsp_search.common.markdown import defuse
from lsp_search.guides.reading.includes import Includes
from lsp_search.guides.reading.marks import (
    AnchorMark,
    DefinitionMark,
    HeadingMark,
    Marks,
    StubMark,
    cross_reference,
)
from lsp_search.guides.reading.titles import title_of
from lsp_search.markup.blocks import dedent, hang, labelled, quote, run_end
from lsp_search.markup.rst import BULLET, Block, Reader, RstConverter, link_targets, looks_like_code
from lsp_search.markup.rst_directives import KNOWN, split_options
from lsp_search.markup.rst_fields import FIELD, items
from lsp_search.markup.rst_inline import Inline

_LABEL = re.compile(r"\.\. _`?([^:`]+)`?:$")
_SUBSTITUTION = re.compile(r"\.\. \|([^|\n]+)\| +(?:replace:: +(?!:raw)(.*)|image::|unicode::)")
_SUBSTITUTED = re.compile(r"(?<![\w|`])\\\|(\w(?:[\w .\\-]{0,40}\w)?)\\\|(?:\\_){0,2}(?![\w`])")
_ANONYMOUS_TARGET = re.compile(r"(?m)^ *(?:\.\. __:|__) +(\S+)")
_ANONYMOUS_LINK = re.compile(r"(?<![\w`.-])(?:`([^`<]{1,200})`|([A-Za-z][A-Za-z0-9.-]{0,40}))__(?![\w(`])")
_NAME = re.compile(r"(?:(?:async|class|def) +)?@?([^\s(\[=:,]*)")
_OPTION = re.compile(r"(?<![\w-])--?\w[\w-]*")
_PYTHON_OBJECTS = {
    "class", "exception", "function", "method", "classmethod", "staticmethod", "attribute", "property",
    "data", "decorator", "type", "coroutinefunction", "coroutinemethod", "abstractmethod",
}  # fmt: skip
# Roles that only style their text or lead to another site.
_UNLINKED_ROLES = {
    "abbr", "code", "command", "commit", "cve", "dfn", "emphasis", "file", "gh", "guilabel", "issue", "kbd",
    "math", "menuselection", "pep", "pr", "program", "pypi", "rfc", "samp", "sub", "sup", "ticket", "user",
}  # fmt: skip


def sphinx_id(text: str) -> str:
    """The fragment that docutils makes of a title or label."""
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    words = re.sub(r"[^a-z0-9]+", "-", plain).strip("-")
    return words.lstrip("-0123456789") or words


class SphinxInline(Inline):
    def __init__(self, targets: Mapping[str, str], substitutions: Mapping[str, str]) -> None:
        super().__init__(targets)
        self._substitutions = substitutions

    def __call__(self, text: str) -> str:
        markdown = super().__call__(text)
        return _SUBSTITUTED.sub(self._substitute, markdown) if "|" in text else markdown

    def _substitute(self, found: re.Match[str]) -> str:
        """One that the site's configuration defines is unknown here, and its name is the best guess."""
        name = found[1].replace("\\", "")
        return super().__call__(self._substitutions.get(name, name)[:200].replace("|", ""))

    def role(self, role: str, title: str | None, target: str) -> str:
        shown = super().role(role, title, target)
        if role in _UNLINKED_ROLES or target.startswith("!"):
            return shown
        takes_title = title is None and role in ("ref", "doc")
        return cross_reference(shown, role, target.lstrip("~"), takes_title=takes_title)

    def link(self, text: str, url: str) -> str:
        if url.startswith(("http://", "https://")):
            return super().link(text, url)
        return cross_reference(escape_inline(text), "section", url.removesuffix("_") or text)


class SphinxConverter(RstConverter):
    """A site's sources are valid reST, so the guesses that docstrings need are left out, which is quicker."""

    def __init__(self, marks: Marks, includes: Includes) -> None:
        self._targets: dict[str, str] = {}
        self._substitutions = dict.fromkeys(("version", "release"), includes.layout.version)
        super().__init__(SphinxInline(self._targets, self._substitutions), "text")
        self._marks = marks
        self._includes = includes
        self._rank = 0  # of the last title
        self._module = ""
        self._program = ""
        self._owners: list[str] = []  # the definitions that are open: a class's name, or nothing
        self._by_first_character: dict[str, Sequence[Reader]] = {
            " ": [self._indented],
            ".": [self._title, self._label, self._explicit],
            "_": [self._title, self._explicit],
            ":": [self._title, self._fields],
            ">": [self._doctest],
            "`": [self._title, self._fence],
            **dict.fromkeys("+=|", (self._table, self._title, self._list_item)),
            **dict.fromkeys("-*•#(0123456789", (self._title, self._list_item)),
        }

    def document(self, text: str) -> str:
        self._targets.update(link_targets(text))
        self._substitutions.update(_SUBSTITUTION.findall(text))
        urls = _ANONYMOUS_TARGET.findall(text) if "\n__ " in text or " __" in text else []
        if urls and len(urls) == len(_ANONYMOUS_LINK.findall(text)):
            text = _ANONYMOUS_LINK.sub(lambda link: f"`{link[1] or link[2]} <{urls.pop(0)}>`__", text)
        return self.convert([line.rstrip() for line in text.expandtabs().split("\n")])

    def _readers(self, line: str) -> Sequence[Reader]:
        return self._by_first_character.get(line[0]) or (self._title,)

    def _interrupts(self, lines: Sequence[str], index: int, in_list: bool) -> bool:
        return lines[index].startswith(".. ") or (in_list and bool(BULLET.match(lines[index])))

    def _table(self, lines: Sequence[str], at: int) -> Block | None:
        found = super()._table(lines, at)
        return (defuse(found[0]), found[1]) if found and found[0].startswith("|") else found

    def _fields(self, lines: Sequence[str], at: int) -> Block | None:
        """A method's "Parameters" must not look like the next section of the page."""
        found = super()._fields(lines, at)
        return found and (re.sub(r"(?m)^## (\w+)$", r"**\1**", found[0]), found[1])

    def _unmarked(self, body: list[str]) -> str:
        return super()._unmarked(body) if looks_like_code(body[0]) else self.convert(body)

    def _continued(self, paragraph: Sequence[str], body: list[str]) -> str | None:
        return self._term(paragraph, body) if len(paragraph) == 1 else super()._continued(paragraph, body)

    def _prose(self, lines: Sequence[str]) -> str:
        return defuse(super()._prose(lines))

    def _heading(self, rank: int, text: str) -> str:
        self._rank = rank
        markdown = self._prose([text])
        title = title_of(markdown)
        return self._marks.add(HeadingMark(rank + 1, markdown, title, sphinx_id(title)))

    def _label(self, lines: Sequence[str], at: int) -> Block | None:
        found = _LABEL.match(lines[at])
        if not found or found[1].lower() in self._targets:
            return None
        return self._marks.add(AnchorMark(sphinx_id(found[1]), found[1])), at + 1

    def _directive(self, name: str, argument: str, body: list[str]) -> str:
        options, content = split_options(body)
        match name:
            case "include" | "mdinclude" if argument.endswith(".md"):  # it is no reST, and may be a page
                return cross_reference(escape_inline(argument.lstrip("./")), "doc", argument)
            case "include" if not options.keys() & {"literal", "code"}:
                return self._includes.prose(argument, options, self.document)
            case "include" | "literalinclude":
                return self._includes.code(argument, options)
            case "module" | "currentmodule" | "automodule":
                self._module = "" if argument == "None" else argument
                return "" if name == "currentmodule" else self._module_mark(name, options, content)
            case "program":
                self._program = argument
                return ""
            case "index":
                entries = (re.sub(r"^\w+: +|!", "", line.strip()) for line in [argument, *body] if line)
                return self._marks.add(AnchorMark(names=tuple(e.replace(";", "") for e in entries)))
            case "toctree":
                entries = (line.strip() for line in content if line and "*" not in line)
                return "\n".join(f"- {self._toctree_entry(entry)}" for entry in entries)
            case "autosummary":
                entries = (line.strip() for line in content if line)
                return "\n".join(f"- {self._prose([f':obj:`{entry}`'])}" for entry in entries)
            case "glossary":
                return "\n\n".join(self._glossary_entry(term, text) for term, text in items(dedent(content)))
            case "changelog" if "version" in options:  # Sphinx's `changelog` extension
                return _joined(
                    self._heading(len(self.title_styles), options["version"]), self.convert(content)
                )
            case "change":
                return hang("- ", self.convert(content))
            case "changelog_imports":
                return ""
            case "code-block" | "code" | "sourcecode" if options.get("caption"):
                return _joined(self._prose([options["caption"]]), super()._directive(name, argument, body))
            case "admonition" | "topic" | "sidebar" if "\ufdd0" not in (text := self.convert(content)):
                return quote(labelled(f"**{self._prose([argument])}**", text))
        if name not in KNOWN and not argument and looks_like_code(next(filter(None, content), "")):
            return code_block("\n".join(dedent(content)), "python")
        if name in KNOWN or not argument:
            return super()._directive(name, argument, body)
        if name.startswith("auto"):
            return self._autodoc(name.removeprefix("auto"), argument, options, content)
        if argument.count(" ") > 3 and not re.search(r"[(\[=<-]", argument):  # a project's own kind of note
            return quote(labelled(f"**{escape_inline(name.capitalize())}**", self.convert([argument, *body])))
        if argument.endswith("\\") or argument.count("(") > argument.count(")"):  # the signature goes on
            end = run_end(body, 0, lambda line: line and not FIELD.match(line))
            argument = " ".join(line.strip(" \\") for line in [argument, *body[:end]])
            options, content = split_options(dedent(body[end:]))
        return self._definition(name, argument, options, content)

    def _toctree_entry(self, entry: str) -> str:
        return self._prose([f"`{entry}`_" if "://" in entry else f":doc:`{entry}`"])

    def _module_mark(self, directive: str, options: dict[str, str], content: Sequence[str]) -> str:
        name = self._module
        anchor = self._marks.add(AnchorMark(f"module-{name}", name, (name,)))
        if directive == "module":
            return _joined(anchor, self.convert(content))
        # Whole chapters are written as modules' docstrings, so they belong in the manual's index.
        text = self._docstring(self._includes.docstring(name))
        stub = self._marks.add(StubMark(name, _members(options), is_members_only=bool(text)))
        return _joined(anchor, text, self.convert(content), stub)

    def _docstring(self, text: str) -> str:
        """Its titles have styles of their own, and go under the page's last."""
        styles, rank = self.title_styles, self._rank
        self.title_styles = [""] * (rank + 1)
        converted = self.document(text)
        self.title_styles, self._rank = styles, rank
        return converted

    def _glossary_entry(self, term: str, text: list[str]) -> str:
        name = title_of(self._prose([term]))
        anchor = "term-" + name.replace(" ", "-")
        mark = DefinitionMark(kind="term", name=name.lower(), names=(name,), signature=name, anchor=anchor)
        return _joined(self._marks.add(mark), self.convert(text))

    def _autodoc(self, kind: str, argument: str, options: dict[str, str], content: Sequence[str]) -> str:
        name = self._full_name(_first_name(argument))
        # The installed docs leave out private modules, where fixtures and hooks are often defined.
        text = self._includes.docstring(*name.rsplit(".", 1)) if name[0] == "_" and kind == "function" else ""
        stub = self._docstring(text) or self._marks.add(StubMark(name, _members(options)))
        return self._definition(kind, argument.removesuffix("()"), {}, content, stub)

    def _definition(
        self, kind: str, signature: str, options: dict[str, str], content: Sequence[str], stub: str = ""
    ) -> str:
        is_python = kind in _PYTHON_OBJECTS
        name = _first_name(signature)
        names: tuple[str, ...]
        if is_python:
            names = (self._with_owner(name), self._full_name(name))
            anchor = name = names[1]
        elif flags := _OPTION.findall(signature) if signature.startswith("-") else []:
            names, name = tuple(flags), flags[0]
            anchor = "-".join(filter(None, ["cmdoption", self._program, name.lstrip("-")]))
        else:
            name = name if re.search(r"[(\[]", signature) else signature
            names, anchor = (name,), f"{kind}-{name}" if content else f"std-{kind}-{name}"
        mark = DefinitionMark(
            kind=kind,
            name=name,
            names=tuple(dict.fromkeys(names)),
            signature=signature,
            anchor=anchor.replace(" ", "-"),
            depth=len(self._owners),
            may_be_label=not (is_python or content or stub),
        )
        head = self._marks.add(mark)
        facts = [f"{key.capitalize()}: {options[key]}" for key in ("type", "default") if options.get(key)]
        self._owners.append(names[0] if kind in ("class", "exception") else "")
        text = self.convert(content)
        self._owners.pop()
        return _joined(head, stub, *(self._prose([fact]) for fact in facts), text)

    def _with_owner(self, name: str) -> str:
        owner = next(filter(None, self._owners[::-1]), "")
        return name if "." in name or not owner else f"{owner}.{name}"

    def _full_name(self, name: str) -> str:
        name = self._with_owner(name)
        is_full = not self._module or name.partition(".")[0].lstrip("_") == self._module.partition(".")[0]
        return name if is_full else f"{self._module}.{name}"


def _first_name(signature: str) -> str:
    found = _NAME.match(signature)
    return (found and found[1]) or signature


def _members(options: dict[str, str]) -> tuple[str, ...] | None:
    return (tuple(re.findall(r"\w+", options["members"])) or None) if "members" in options else ()


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
