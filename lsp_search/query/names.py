"""Decides which identifiers of an error or a selection are public."""

import os
import platform
import re

from lsp_search.common.words import identifier_parts
from lsp_search.context.stack import Stack
from lsp_search.known.technologies import Technology, kindred, technology
from lsp_search.query import lexicon
from lsp_search.query.origin import Library, Origins, public_libraries, search_word
from lsp_search.query.package_source import defined_by, mentions
from lsp_search.query.workspace import Workspace

# Codes by their tools' own prefixes: any letters before any digits would also let tickets and hosts out.
ERROR_CODE = re.compile(
    r"(?:TS|CS|CA|BC|FS|IDE|SYSLIB|MSB|NU|NETSDK|LNK|NG|SC|SA|RZ|XA|AADSTS|IDX|DEP|HHH|DL|GH)\d{3,7}"
    r"|(?:CVE-\d{4}|ORA|PLS|TNS)-\d{4,7}|[EW]\d{3,4}|E11000|[CDRU]\d{4}|[FB]\d{3}|P[1-6]\d{3}|PL[CERW]\d{4}"
    r"|(?:GLIBC|GLIBCXX|CXXABI)_[\d.]+"
    r"|0x[8Cc][0-9A-Fa-f]{7}"  # Windows
    r"|[0-5][\dA-Z]P\d\d|HY[\dT]\d\d|42S\d\d|IM0\d\d"  # SQLSTATE
)
EXCEPTION = re.compile(r"(?:[A-Z]\w*)?(?:Error|Exception|Warning|Fault|Failure)|[a-z_]*error")
_SEPARATOR = re.compile(r"(::|->|[./\\#:])")
_SHARED_OBJECT = re.compile(r"(?:lib|-l)([\w+-]+?)(?:\.so[.\d]*|\.dylib|\.a)?")
_FILE_TYPE = re.compile("[a-z]{1,2}|json|xml|txt|html|css|log|csv|java|sql|env|yaml|conf")
_VERSION = re.compile(r"(?<=\w)@v?\d.*")
_ERROR_MODULE = re.compile(r"\.(?:exc|exceptions|errors?)\.")
_MAX_LIBRARIES_READ = 4
_LONGEST_QUALIFIED = 40


class PublicNames:
    def __init__(self, stack: Stack, language: str | None) -> None:
        self.origins = Origins(stack, language or stack.language)
        self._languages = kindred(language or stack.language or "")
        self.workspace = workspace = Workspace(stack.root)
        self._private = set(stack.private_names)
        self._private_lower = {name.lower() for name in (*stack.private_names, *workspace.modules)}
        self.in_play = public_libraries(stack)  # likeliest first
        self.imported: dict[str, str] = {}  # what the names in the failing files stand for
        self.failing: list[Library] = []  # those that the error is about
        self._seen: set[str] = set()
        self.shown_public: set[str] = set()  # public on the evidence of this error
        self.named: list[Library] = []  # the libraries that the names kept so far belong to
        for own in (stack.root, platform.node(), *map(os.environ.get, ("USER", "USERNAME", "USERDOMAIN"))):
            self.suspect(own or "")

    def suspect(self, text: str) -> None:
        """A word seen where private things stand, such as in a path, is doubted everywhere else."""
        self._seen.update(identifier_parts(text), re.findall(r"[a-z\d]+", text.lower()))

    def add_private(self, names: frozenset[str]) -> None:
        self._private |= names
        self._private_lower.update(name.lower() for name in names)

    def is_seen(self, word: str) -> bool:
        """In a path, a value or the workspace."""
        return word.lower() in self._seen or word.lower() in self._private_lower or self.is_own(word.title())

    def is_suspect(self, word: str) -> bool:
        return word.lower() in lexicon.group("domain") or self.is_seen(word)

    def is_own(self, name: str) -> bool:
        """A function in a file that the error does not name, such as `save`, hides no public name."""
        if name in self._private:
            return not self._is_builtin(name)
        is_telling = name[:1].isupper() or lexicon.owner_of(name) is None
        is_defined = name in self.workspace.modules or self.workspace.declares(name)
        return is_telling and is_defined and not self._is_builtin(name)

    def defines(self, name: str) -> bool:
        return name in self._private or self.is_own(name) or self.workspace.defines(name)

    def public_part(self, name: str) -> str | None:
        """The name if it is public, the public end of a qualified one, or None."""
        if name in self.shown_public or re.fullmatch(r"operator\W+", name):
            return name
        if ERROR_CODE.fullmatch(name):
            return None if name.lower() in self._seen else name
        if self.is_own(name):
            return None
        name = _VERSION.sub("", name)
        if not _SEPARATOR.search(name) or _SHARED_OBJECT.fullmatch(name):
            return name if self._is_public(name) else None
        if library := self.origins.library(name):
            return self._under(library, name)
        if lexicon.owner_of(name) is not None or _technology(name):
            return name
        shown = [part for part in _SEPARATOR.split(name) if part in self.shown_public]
        attributed = len(self.named)
        kept = " ".join(shown) or self._public_end(name)
        del self.named[attributed:]  # `pay.error.InvalidRequestError` is not SQLAlchemy's class of that name
        return kept

    def is_proper(self, word: str) -> bool:
        """An ordinary word that names something public wherever it stands: `None`, `yaml`, a dependency."""
        library, known = self.origins.library(word), _technology(word)
        is_listed = word in lexicon.group("names") or word in lexicon.group("keywords")
        return (
            is_listed
            or bool(known and word.lower() not in known.ordinary)
            or bool(library and library.package)
        )

    def is_public_module(self, module: str) -> bool:
        """For a name that the error itself calls a module or a package."""
        library = self.origins.library(module)
        if library is None or not self._is_within_library(module, words_will_do=True):
            return False
        self.named.append(library)
        return True

    def _under(self, library: Library, name: str) -> str | None:
        *outer, last = _SEPARATOR.split(name)[::2]
        is_class = last[:1].isupper() and not last.isupper()
        self.named.append(library)
        is_method = len(outer) > 2 and outer[-1][:1].isupper() and last[:1].islower()  # of a qualified class
        if (
            _ERROR_MODULE.search(name)
            and is_class
            and lexicon.is_made_of_words(last)
            and not self.is_own(last)
        ):
            return last
        if not self._is_within_library(name, words_will_do=is_class or is_method or "/" in name):
            return (
                last if self._is_public(last) or (EXCEPTION.fullmatch(last) and self.is_plain(last)) else None
            )
        is_wordy = EXCEPTION.fullmatch(last) or _ERROR_MODULE.search(name) or len(name) > _LONGEST_QUALIFIED
        return last if is_class and is_wordy else name

    def _is_within_library(self, name: str, *, words_will_do: bool) -> bool:
        """A public namespace covers its own names, but not the user's that hang from it (`prisma.claims`)."""
        pieces = _SEPARATOR.split(name)
        for at in range(2, len(pieces), 2):
            part = pieces[at]
            library = self.origins.library("".join(pieces[:at]) + "_")
            if library is None:
                continue  # still the library's own name, as in `org.springframework`
            if part in self._private and not EXCEPTION.fullmatch(part) and lexicon.owner_of(part) is None:
                return False
            if self._is_member(part) or (words_will_do and (len(part) < 4 or self.is_plain(part))):
                continue
            if not (library.package and part in defined_by(library.package)):
                return False
        return True

    def _public_end(self, name: str) -> str | None:
        root, *_, last = parts = _SEPARATOR.split(name)[::2]
        if "/" in name or _FILE_TYPE.fullmatch(last):
            return None
        if ERROR_CODE.fullmatch(last):
            return name if len(parts) == 2 and self.is_plain(root) and not self.is_own(root) else last
        if len(parts) == 2 and self._is_public(root) and self._is_member(last):
            return name  # Object.keys, Result::unwrap
        if last in lexicon.group("failure") and self.is_plain(name):  # routines::unsupported
            return " ".join(parts)
        # A single word is a public member only of a variable, not of a private class or package.
        is_variable = len(root) < 4 or lexicon.is_made_of_words(root) or root in self._private
        is_member = root.islower() and is_variable and (len(parts) == 2 or root in ("self", "this"))
        return last if (is_member or len(identifier_parts(last)) > 1) and self._is_public(last) else None

    def _is_member(self, name: str) -> bool:
        """Of something public, which vouches for a name of any standard library."""
        is_standard = lexicon.owner_of(name) == lexicon.STANDARD and not self.is_suspect(name)
        return self._is_public(name) or (is_standard and not self.is_own(name))

    def _is_public(self, name: str) -> bool:
        if self.is_own(name):
            return False
        bare = name.lstrip("@$").rstrip("!")
        owner, known = lexicon.owner_of(bare), _technology(bare)
        is_compound = len(identifier_parts(bare)) > 1
        if known and bare.lower() not in known.ordinary:
            return True
        is_doubted = bare.lower() in self._seen or bare.lower() in lexicon.group("domain")
        if not is_compound and is_doubted and not self._is_builtin(bare):
            return False
        if owner == lexicon.STANDARD:
            return self.is_standard(bare) or self._is_installed(bare)
        if library := self.origins.library(bare):
            # `parcel` or `carbon` is that package only where the error is about a package.
            return bool(library.package) or is_compound or not (known or lexicon.is_word(bare))
        in_play = next((library for library in self.in_play if library.name == owner), None)
        if owner is not None and (is_compound or in_play or bare.lower() in lexicon.group("words")):
            # Only a long name of an error is sure to be that library's and no other's.
            if in_play or (owner and EXCEPTION.fullmatch(bare) and len(identifier_parts(bare)) > 2):
                self.named.append(in_play or self.origins.library(owner) or Library(search_word(owner)))
            return True
        is_like_a_name = is_compound or not bare.islower()
        return self._has_public_shape(bare) or (is_like_a_name and self._is_installed(bare))

    def is_standard(self, name: str, *, is_asked: bool = False) -> bool:
        """Java's `Policy` says nothing for the `Policy` of an error in Python."""
        if lexicon.owner_of(name) != lexicon.STANDARD:
            return False
        languages = lexicon.standard_in(name)
        if not languages or self._is_builtin(name):
            return True
        if self._languages.isdisjoint(languages):
            return False
        # Some standard class has a member for nearly any word.
        return name.istitle() or is_asked or (self.workspace.is_whole and not self.defines(name))

    def _has_public_shape(self, name: str) -> bool:
        parts = identifier_parts(name)
        if shared := _SHARED_OBJECT.fullmatch(name):
            return lexicon.owner_of(f"lib{shared[1]}") is not None or bool(technology(shared[1]))
        if name.startswith("-"):  # a tool's option
            option = re.sub("^-[Wf]", "", name)
            return len(option) <= 3 or self.is_plain(option, common=True)
        if len(parts) < 2:
            return False
        if re.fullmatch("_[A-Z][A-Z_]+", name):  # C reserves these for compilers and their libraries
            return self.is_plain(name, common=True)
        if name.isupper() or name.islower():  # ERR_REQUIRE_ESM, invalid_grant
            says_failure = not lexicon.group("failure").isdisjoint(parts) or parts[0] in ("err", "er")
            return says_failure and all(
                len(p) < 4 or technology(p) or self.is_plain(p, common=True) for p in parts
            )
        is_technical = all(map(lexicon.is_technical, parts))
        if is_technical and not lexicon.group("failure").isdisjoint(parts) and self.is_plain(name):
            return True  # ResourceGroupNotFound
        # PrismaClientKnownRequestError
        maker = technology(parts[0])
        is_makers = maker and parts[0] not in maker.ordinary and EXCEPTION.fullmatch(name)
        return bool(is_makers) and self.is_plain("_".join(parts[1:]))

    def is_plain(self, name: str, *, common: bool = False) -> bool:
        """Made of ordinary words, none of which is doubted."""
        parts = identifier_parts(name)
        if not lexicon.is_made_of_words(name):
            return False
        if not lexicon.group("domain").isdisjoint(parts):
            return False
        return all(lexicon.is_common(part) or not (common or self.is_suspect(part)) for part in parts)

    def library_defining(self, name: str, most: int = _MAX_LIBRARIES_READ) -> Library | None:
        owner = lexicon.owner_of(name)
        installed = sorted(
            (each for each in self.in_play if each.package), key=lambda each: each.name != owner
        )
        return next(
            (each for each in installed[:most] if each.package and name in defined_by(each.package)), None
        )

    def _is_installed(self, name: str) -> bool:
        if library := self.library_defining(name):
            self.named.append(library)
            return True
        parts = identifier_parts(name)
        is_acronym = name.isupper() and len(name) > 3 and not lexicon.is_english(name)  # RGBA
        is_telling = (len(parts) > 1 or is_acronym) and lexicon.group("domain").isdisjoint(parts)
        return is_telling and any(each.package and mentions(each.package, name) for each in self.failing[:1])

    @staticmethod
    def _is_builtin(name: str) -> bool:
        """Public even if the workspace defines the same name."""
        is_standard_error = EXCEPTION.fullmatch(name) and lexicon.owner_of(name) == lexicon.STANDARD
        return name in lexicon.group("names") or bool(is_standard_error)


def _technology(name: str) -> Technology | None:
    """Only by one of its own spellings: `redis-01` is a host."""
    known = technology(name)
    return known if known and name.lower() in (known.name, *known.aliases) else None
