"""Whether code can give a module or class names that reading it does not show.

Only then is it wrong to say that a name is missing. Much code looks dynamic and is not: it reads `globals()`,
or has a `__getattr__` that serves a few listed names and explains the absence of others.
"""

import re

from tree_sitter import Node

from lsp_search.installed.readers.python.syntax import QUOTED_NAME
from lsp_search.installed.readers.syntax import field_text, text_of

_WRITES_GLOBALS = re.compile(
    r"globals\(\)(?!\.(?:get|keys|items|values|copy)\b|\[[^\]\n]*\](?! *=[^=])|, *locals\(\)|:| and | or )"
    r"|sys\.modules\[__name__\]|exec\(|global_enum|\._convert_\(|vars\(\)|locals\(\)\["
    r"|sys\.meta_path|__path__ = "
)
_WRITES_ITSELF = re.compile(
    r"setattr(?:__)?\(\s*(?:self|cls|type\(self\))[\w.]*,\s*+(?![\"']\w+[\"'],)"
    r"|self\.__class__ = |locals\(\)[.[]"
    r"|__dict__(?:\.update|\.setdefault|\[[^\]\n]*\] = | = )|vars\(self\)"
)
_SERVES_ITEMS = re.compile(r"def __getattr__\(self, (\w+)(?s:.{0,2000}?)return self\[\1\]")
_SETS_BY_NAME = re.compile(r"""setattr(?:__)?\(\s*\w+,\s*["'](\w+)["']""")
_UNPICKLING = re.compile(r"^( +)def __setstate__.*\n(?:\1 .*\n|\n)*", re.MULTILINE)
_LISTS_NAMES = re.compile(r"""\w+ (?:== ["']\w+["']|in [(\[{][\w"',\s]+[)\]}])""")
# What adds no function to those that are seen: a submodule, a global, an item such as a table's column.
_NOTHING_NEW = re.compile(
    r"return (?:[\w.]*import_module\(f?[^()]*\)|globals\(\)\[\w+\]|self\[\w+\]"
    r"|object\.__getattribute__\(self, \w+\))"
)


def writes_globals(source: str) -> bool:
    return bool(_WRITES_GLOBALS.search(source))


def writes_itself(class_source: str) -> bool:
    """A class whose unknown attributes are its items sets them as data, never as methods."""
    is_suspect = any(
        word in class_source for word in ("setattr", "__dict__", "__class__ =", "locals()", "vars(")
    )
    if not is_suspect or _SERVES_ITEMS.search(class_source):
        return False
    return bool(_WRITES_ITSELF.search(_UNPICKLING.sub("", class_source)))


def names_set(class_source: str) -> list[str]:
    return _SETS_BY_NAME.findall(class_source) if "setattr" in class_source else []


def served_names(getattr_body: Node) -> tuple[list[str], bool]:
    """The names that a `__getattr__` lists, and whether it may serve others too."""
    names, serves_others = [], False
    waiting = [getattr_body]
    for node in waiting:
        condition = field_text(node, "condition")
        if _LISTS_NAMES.fullmatch(condition):
            names += QUOTED_NAME.findall(condition)
            waiting += node.children_by_field_name("alternative")
        elif node.type == "return_statement":
            serves_others |= not _NOTHING_NEW.fullmatch(text_of(node))
        else:
            waiting += node.named_children
    return names, serves_others
