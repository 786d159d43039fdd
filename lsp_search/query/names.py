"""Decides which identifiers of an error or a selection are public."""

import re

from lsp_search.context.stack import Stack
from lsp_search.known.technologies import technology
from lsp_search.query import lexicon
from lsp_search.query.definitions import defined_by
from lsp_search.query.origin import Library, Origins, public_libraries

# Codes by their tools' own prefixes: any letters before any digits would also let tickets and hosts out.
ERROR_CODE = re.compile(
    r"(?:TS|CS|CA|BC|FS|IDE|SYSLIB|MSB|NU|NETSDK|LNK|NG|SC|SA|RZ|XA|AADSTS|IDX|DEP|HHH|DL)\d{3,7}"
    r"|(?:CVE-\d{4}|ORA|PLS|TNS)-\d{4,7}|[EW]\d{3,4}|E11000|[CDRU]\d{4}|[FB]\d{3}|P[1-6]\d{3}|PL[CERW]\d{4}"
    r"|0x[8Cc][0-9A-Fa-f]{7}"  # Windows
    r"|[0-5][\dA-Z]P\d\d|HY[\dT]\d\d|42S\d\d|IM0\d\d"  # SQLSTATE
)
EXCEPTION = re.compile(r"(?:[A-Z]\w*)?(?:Error|Exception|Warning|Fault|Failure)|[a-z_]*error")
_SEPARATOR = re.compile(r"(::|->|[./\\#:])")
_SHARED_OBJECT = re.compile(r"(?:lib|-l)([\w+-]+?)(?:\.so[.\d]*|\.dylib|\.a)?")
_FILE_TYPE = re.compile("[a-z]{1,2}|json|xml|txt|html|css|log|csv|java|sql|env|yaml|conf")
_MAX_LIBRARIES_READ = 4
_LONGEST_QUALIFIED = 40


class PublicNames:
    def __init__(self, stack: Stack, origins: Origins) -> None:
        self._private = stack.private_names
        self._private_lower = {name.lower() for name in stack.private_names}
        self._origins = origins
        self.in_play = public_libraries(stack)  # likeliest first
        self._suspects = set(lexicon.group("domain"))
        self.vouched: set[str] = set()  # public on the evidence of this error
        self.named: list[Library] = []  # the libraries that the names kept so far belong to

    def suspect(self, text: str) -> None:
        """A word seen where private things stand, such as in a path, is doubted everywhere else."""
        self._suspects.update(lexicon.parts_of(text), re.findall(r"[a-z\d]+", text.lower()))

    def is_suspect(self, word: str) -> bool:
        return word.lower() in self._suspects or word.lower() in self._private_lower

    def public_part(self, name: str) -> str | None:
        """The name if it is public, the public end of a qualified one, or None."""
        if name in self.vouched:
            return name
        if ERROR_CODE.fullmatch(name):
            return None if name.lower() in self._suspects else name
        if name in self._private and not self._is_builtin(name):
            return None
        if not _SEPARATOR.search(name) or _SHARED_OBJECT.fullmatch(name):
            return name if self._is_public(name) else None
        if library := self._origins.library(name):
            return self._under(library, name)
        if lexicon.owner_of(name) is not None or technology(name):
            return name
        pieces = _SEPARATOR.split(name)
        if "/" in name or (len(pieces) > 3 and pieces[0] not in ("self", "this")):
            return None
        is_file = _FILE_TYPE.fullmatch(pieces[-1])
        if not is_file and all(map(self._is_public, pieces[::2])):
            return name  # Object.keys, Result::unwrap
        if pieces[0][:1].isupper():  # the members of a private class are private
            return None
        if pieces[-1] in lexicon.group("failure") and self.is_plain(name):  # routines::unsupported
            return " ".join(pieces[::2])
        return pieces[-1] if not is_file and self._is_public(pieces[-1]) else None

    def is_public_module(self, module: str) -> bool:
        is_whole = not _SEPARATOR.search(module) or self.public_part(module) == module
        return self._origins.library(module) is not None and is_whole

    def _under(self, library: Library, name: str) -> str | None:
        """A public namespace covers its own names, but not a company's that borrows its first part."""
        pieces = _SEPARATOR.split(name)
        kept = 1
        while kept < len(pieces) and self._belongs("".join(pieces[: kept + 2]), pieces[kept + 1]):
            kept += 2
        self.named.append(library)
        if kept < len(pieces):
            return pieces[-1] if self._is_public(pieces[-1]) else library.name or None
        is_class = pieces[-1][:1].isupper() and not pieces[-1].isupper()
        if is_class and (
            name.endswith(("Error", "Exception"))
            or ".exc" in name
            or ".errors." in name
            or len(name) > _LONGEST_QUALIFIED
        ):
            return pieces[-1]
        return name

    def _belongs(self, prefix: str, part: str) -> bool:
        parent = prefix.removesuffix(part).rstrip("./\\:#->")
        if self._origins.library(parent) is None:
            return True  # still within the library's own name, as in `org.springframework`
        if part in self._private and not EXCEPTION.fullmatch(part) and lexicon.owner_of(part) is None:
            return False
        return len(part) < 4 or bool(technology(part)) or self._is_public(part) or self.is_plain(part)

    def _is_public(self, name: str) -> bool:
        if name in self._private and not self._is_builtin(name):
            return False
        bare = name.lstrip("@$").rstrip("!")
        owner, known = lexicon.owner_of(bare), technology(bare)
        is_compound = len(lexicon.parts_of(bare)) > 1
        if known and bare.lower() not in known.ordinary:
            return True
        if not is_compound and bare.lower() in self._suspects and not self._is_builtin(bare):
            return False
        if owner == lexicon.STANDARD:
            return True
        if library := self._origins.library(bare):
            # `parcel` or `carbon` is that package only where the error is about a package.
            return bool(library.package) or is_compound or not (known or lexicon.is_word(bare))
        if owner is not None and (is_compound or any(owner == found.name for found in self.in_play)):
            if owner and EXCEPTION.fullmatch(bare) and len(lexicon.parts_of(bare)) > 2:
                self.named.append(self._origins.library(owner) or Library(owner))
            return True
        return self._has_public_shape(bare) or ((is_compound or bare.istitle()) and self._is_installed(bare))

    def _has_public_shape(self, name: str) -> bool:
        parts = lexicon.parts_of(name)
        if shared := _SHARED_OBJECT.fullmatch(name):
            return lexicon.owner_of(f"lib{shared[1]}") is not None or bool(technology(shared[1]))
        if name.startswith("-"):  # a tool's option
            return len(name) <= 5 or self.is_plain(name.removeprefix("-W").removeprefix("-f"), common=True)
        if len(parts) < 2:
            return False
        if re.fullmatch(r"(?:non|un|re|pre|self|multi|cross|read|no)-[a-z-]+", name):
            return self.is_plain(name.partition("-")[2])
        if name.isupper() or name.islower():  # ERR_REQUIRE_ESM, invalid_grant
            says_failure = not lexicon.group("failure").isdisjoint(parts) or parts[0] in ("err", "er")
            return says_failure and all(
                len(p) < 4 or technology(p) or self.is_plain(p, common=True) for p in parts
            )
        # PrismaClientKnownRequestError
        maker = technology(parts[0])
        is_makers = maker and parts[0] not in maker.ordinary and EXCEPTION.fullmatch(name)
        return bool(is_makers) and self.is_plain("_".join(parts[1:]))

    def is_plain(self, name: str, *, common: bool = False) -> bool:
        """Made of ordinary words, none of which is doubted."""
        parts = lexicon.parts_of(name)
        if not lexicon.is_made_of_words(name):
            return False
        if not lexicon.group("domain").isdisjoint(parts):
            return False
        return all(lexicon.is_common(part) or not (common or self.is_suspect(part)) for part in parts)

    def _is_installed(self, name: str) -> bool:
        installed = [library for library in self.in_play if library.package][:_MAX_LIBRARIES_READ]
        for library in installed:
            if library.package and name in defined_by(library.package):
                self.named.append(library)
                return True
        return False

    @staticmethod
    def _is_builtin(name: str) -> bool:
        """Public even if the workspace defines the same name."""
        is_standard_error = EXCEPTION.fullmatch(name) and lexicon.owner_of(name) == lexicon.STANDARD
        return name in lexicon.group("names") or bool(is_standard_error)
