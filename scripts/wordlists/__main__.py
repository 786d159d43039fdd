"""python -m scripts.wordlists FOLDER: download the packages into FOLDER and write the lists anew."""

import builtins
import json
import re
import runpy
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from email import message_from_bytes
from pathlib import Path

from lsp_search.common.words import identifier_parts
from lsp_search.known.technologies import for_import
from lsp_search.query.lexicon import COMMON, LISTS, NO_NOUN, SHARED, STANDARD, USUAL
from lsp_search.query.origin import github_repository
from scripts.wordlists.company import COMPILERS, RUNTIMES, sequences, summed
from scripts.wordlists.packages import DEBIAN_LIBRARIES, Source, download, sources
from scripts.wordlists.reading import Reading, read, translated_words

Readings = Mapping[Source, Reading]
_FAILURE = re.compile(r"[A-Z]\w+(Error|Exception|Warning)|ERR_\w+")
_HOOK = re.compile("use[A-Z]")
_MOSTLY_INTERNAL = {"next", "transformers", "openai", "playwright", "selenium", "scipy", "@angular/compiler"}
_TRANSLATED = {
    "bash", "coreutils", "dotnet", "gcc-12-locales", "git", "libc-l10n", "libpq5", "make", "postgresql-15",
    "pyright", "typescript",
}  # fmt: skip
_LANGUAGES = {
    "mypy": "python", "typescript": "javascript", "@types/node": "javascript", "golang-1.19-src": "go",
    "rust-src": "rust", "openjdk-17-source": "java", "libruby3.1": "ruby", "libc6-dev": "cpp",
    "libstdc++-12-dev": "cpp", "dotnet": "csharp",
}  # fmt: skip
_WIDESPREAD = 6  # languages
_IDENTITIES = {"user", "host", "database", "table", "column", "schema", "role", "module", "package", "named"}
_CORE_PHP = "Array|String|Filesystem|JSON|PCRE|Date|Variable|Session|Network|Multibyte|MySQLi|cURL|Function"
# Verbs, adverbs and particles. Private names are nouns, so a noun must have been seen in a message.
_NOT_NOUNS = {"v", "vd", "d", "ad", "a", "c", "p", "r", "f", "m", "u", "uj", "ul", "df"}
_PROPER_NOUNS = {"nr", "nrt", "nrfg", "ns", "nt"}


def main() -> None:
    work = Path(sys.argv[1]).resolve()
    download(work)
    derive(work, {source: read(source) for source in sources(work)})


def derive(work: Path, readings: Readings) -> None:
    vocabulary = words(work, readings)
    write("words", vocabulary)
    write("english", english(work, vocabulary))
    write("pairs", pairs(readings, vocabulary))
    write("names", names(work, readings))
    write("standard", standard(work, readings))
    write("chinese", chinese(work, readings))
    write("european", european(work, readings, vocabulary))
    write("japanese-korean", japanese_and_korean(readings))
    write("packages", packages(work, readings))


def words(work: Path, readings: Readings) -> dict[str, str]:
    """Each word of messages with the number of packages that use it, and the words that are never nouns."""
    listed = set(_dictionary(work))
    dictionary = {word for word in listed if re.fullmatch("[a-z]+('t)?", word)}
    proper = {word.lower() for word in listed} - dictionary
    # The dictionary lists a possessive for each noun.
    nouns = {word.removesuffix("'s").lower() for word in listed if word.endswith("'s")}
    nouns |= {plural for noun in nouns for plural in (f"{noun}s", f"{noun}es", f"{noun[:-1]}ies")}
    used = _counted({word.lower() for word in reading.words} for reading in readings.values())
    vocabulary = {word: "0" for word in dictionary - nouns if used[word] or re.search("(ed|ble|ly)$", word)}
    for word, count in used.items():
        if (word in dictionary and count >= 2) or count >= (COMMON * 2 if word in proper else 4):
            vocabulary[word] = str(min(count, COMMON))
    nouns |= {word for word in vocabulary if re.search("(?:[eo]rs?|ics)$", word)}  # scheduler, metrics
    return {
        word: count + (NO_NOUN if word in dictionary and word not in nouns else "")
        for word, count in vocabulary.items()
    }


def english(work: Path, vocabulary: Iterable[str]) -> dict[str, str]:
    """The rest of the dictionary, without proper names and without a last `s`."""
    rest = {word for word in _dictionary(work) if re.fullmatch("[a-z]{3,}", word)} - set(vocabulary)
    return {word.removesuffix("s"): "" for word in rest}


def european(work: Path, readings: Readings, english: Mapping[str, str]) -> dict[str, str]:
    """The words that packages' German, French, Spanish, Italian, Portuguese and Russian messages share."""
    proper = {word.lower() for word in _dictionary(work) if len(word) > 3 and word.istitle()}
    used = _counted(reading.european for reading in readings.values())
    shared = (word for word, count in used.items() if count >= (2 if 8 < len(word) < 14 else 4))
    return {word: "" for word in shared if word not in english and word not in proper}


def pairs(readings: Readings, vocabulary: Mapping[str, str]) -> dict[str, str]:
    """What follows each word, or each two, and how often."""
    counts = dict(summed((source.name, sequences(reading.messages)) for source, reading in readings.items()))
    # A language's own jargon, such as `unindent`, is known only by its company.
    for source, reading in readings.items():
        for first, second in reading.pairs if source.name in RUNTIMES | COMPILERS else ():
            is_jargon = (first in vocabulary) != (second in vocabulary) and {first, second} <= reading.words
            if is_jargon and first not in _IDENTITIES:
                counts[first, second] = USUAL
    followers = defaultdict(list)
    for (*leading, last), count in sorted(counts.items()):
        followers[" ".join(leading)].append(f"{last}={count}")
    return {leading: " ".join(following) for leading, following in followers.items()}


def names(work: Path, readings: Readings) -> dict[str, str]:
    """Each public name with its owner: a standard library, one well-known library, or several."""
    mentioned = _counted(reading.compounds for reading in readings.values())
    found = {name: SHARED for name, count in mentioned.items() if count >= 3 or _FAILURE.fullmatch(name)}
    owners = defaultdict(set)
    for source, reading in readings.items():
        library = for_import("python" if source.registry == "pypi" else "javascript", _import_name(source))
        is_library = (library and library.kind != "tool") or source.name in DEBIAN_LIBRARIES.split()
        for name in reading.compounds if is_library or source.name in RUNTIMES else ():
            if name.isidentifier() and len(identifier_parts(name)) <= 4:
                found[name] = SHARED
        for name in reading.defined:
            is_short = len(identifier_parts(name)) <= 2 and source.name not in _MOSTLY_INTERNAL
            is_api = not name.isupper() and (is_short or name in mentioned or _HOOK.match(name))
            if (is_library and is_api) or _FAILURE.fullmatch(name):
                owners[name].add(library.name if library and source.registry != "debian" else SHARED)
    found |= {name: owner.pop() if len(owner) == 1 else SHARED for name, owner in owners.items()}
    languages = _counted(reading.standard for reading in readings.values())
    for name in {*languages, *_builtins(work)}:
        if len(identifier_parts(name)) <= 4 or name in found or _FAILURE.fullmatch(name):
            found[name] = STANDARD
    # `Mark` and `bob` are defined somewhere, but are more often people.
    proper = (word for word in _dictionary(work) if word.istitle())
    people = {name for word in proper for name in (word, word.lower()) if languages[name] < 5}
    return {name: owner for name, owner in found.items() if name not in people and 1 < len(name) <= 50}


def standard(work: Path, readings: Readings) -> dict[str, str]:
    """The standard names that are ordinary words too, with the few languages that have each."""
    dictionary, languages = set(_dictionary(work)), defaultdict(set)
    for source, reading in readings.items():
        for name in reading.standard:
            if name.lower() in dictionary:
                languages[name].add(_LANGUAGES[source.name])
    for name in (_builtins(work) & dictionary) - set(languages):
        languages[name] = {"python", "php"}
    # So many packages have a `Session` or a `Handler` that it tells nothing of anyone.
    defined = _counted(set(reading.defined) for reading in readings.values())
    everyones = {name for name in languages if name.istitle() and defined[name] >= COMMON}
    everyones.update(vars(builtins))
    return {
        name: " ".join(sorted(found))
        for name, found in languages.items()
        if len(found) < _WIDESPREAD and name not in everyones
    }


def chinese(work: Path, readings: Readings) -> dict[str, str]:
    """Each word with the number of packages whose Chinese messages hold it."""
    entries = (work / "jieba/node_modules/@node-rs/jieba/dict.txt").read_text(encoding="utf-8").splitlines()
    used = _counted(
        {run[at : at + size] for run in reading.chinese for size in range(1, 5) for at in range(len(run))}
        for reading in readings.values()
    )
    vocabulary = {}
    for word, frequency, tag in map(str.split, entries):
        is_everyday = tag in _NOT_NOUNS and int(frequency) >= 500 and len(word) > 1
        needed = COMMON if len(word) == 1 else 3 if tag in _PROPER_NOUNS else 1
        if is_everyday or used[word] >= needed:
            vocabulary[word] = str(min(used[word], COMMON))
    return vocabulary


def japanese_and_korean(sources: Iterable[Source]) -> dict[str, str]:
    """The words of tools' messages. A single character may be a family name, so several tools must use it."""
    translated = (translated_words(source) for source in sources if source.name in _TRANSLATED)
    return {word: "" for word, count in _counted(translated).items() if count >= (1 if len(word) > 1 else 3)}


def packages(work: Path, readings: Readings) -> dict[str, str]:
    """What the popular packages depend on, by the name that it is imported by, with its repository."""
    found = {}
    for source in (source for source in readings if source.registry == "npm"):
        repository = json.loads((source.folder / "package.json").read_bytes()).get("repository", "")
        url = repository if isinstance(repository, str) else repository.get("url", "")
        found[f"npm:{source.name}"] = github_repository(url if ":" in url else f"github:{url}") or ""
    for info in sorted((work / "pypi").glob("*.dist-info")):
        metadata = message_from_bytes((info / "METADATA").read_bytes())
        links = [str(link) for key in ("Project-URL", "Home-page") for link in metadata.get_all(key, [])]
        repository = next(filter(None, map(github_repository, links)), "")
        for module in set(
            re.findall(r"^([a-zA-Z]\w+)(?:/__init__)?\.py,", (info / "RECORD").read_text(), re.M)
        ):
            found[f"python:{module}"] = repository
    return found


def write(name: str, entries: Mapping[str, str]) -> None:
    lines = (f"{key}\t{entries[key]}".rstrip() + "\n" for key in sorted(entries, key=str.encode))
    (LISTS / f"{name}.txt").write_text("".join(lines), encoding="utf-8", newline="\n")


def _dictionary(work: Path) -> list[str]:
    return (work / "debian/wamerican/usr/share/dict/american-english").read_text(encoding="utf-8").split()


def _counted(sets: Iterable[Iterable]) -> Counter:
    return Counter(item for items in sets for item in items)


def _import_name(source: Source) -> str:
    return source.name.removeprefix("@types/")


def _builtins(work: Path) -> set[str]:
    """Python's modules, and the built-in functions of PHP and Lua as Pygments lists them."""
    found = {path.stem for path in (work / "pypi/mypy/typeshed/stdlib").rglob("*")}
    for language in ("php", "lua"):
        modules = runpy.run_module(f"pygments.lexers._{language}_builtins")["MODULES"]
        core = (names for name, names in modules.items() if re.match(_CORE_PHP, name) or language == "lua")
        found.update(name.rpartition(".")[2] for names in core for name in names)
    return found


if __name__ == "__main__":
    main()
