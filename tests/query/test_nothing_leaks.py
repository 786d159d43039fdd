"""Made-up secrets and names are planted in errors, and every byte that leaves is checked."""

import contextlib
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.settings import LOCAL_SOURCES, SOURCE_NAMES
from lsp_search.query.headline import MAX_WORDS
from tests.query.asking import ask, every_byte, occurring, own_cases
from tests.support import engines
from tests.support.client import Client, RequestError

PLACES = [
    "/home/{login}/{company}/src/main.py",
    "C:\\Users\\{Person} {Family}\\{company}\\app.cs",
    "D:\\{chinese}\\a.cpp",
    "{login}@{company}.com",
    "https://{host}.{company}.com/v1?key={token}",
    "postgres://{login}:{password}@{host}.{company}.internal:5432/{database}",
    "Server={host};Database={database};User Id={login};Password={password};",
    "{host}.{company}.corp:8443",
    "{address}",
    "password={password}",
    "Authorization: Bearer {token}",
    "ghp_{token}",
    "{token}",
    "{secret_word}",
    "get{Secret_word}Client",
]
# In a typed query these would be the user's own words.
NAMES = [
    "{Person} {Family}",
    "'{password}'",
    "user {login}",
    "com.{company}.billing.{Type}Service",
    "org.springframework.{company}.{Type}Error",
    "Microsoft.{Family}.{Type}Exception",
    "std::{company}",
    "prisma.{database}.create()",
    "this.{login}",
    "-l{company}",
    "@{company}/ui",
    "{company}::{Type}",
    "{Type}Error:",
    "{company}-api",
    "{COMPANY}_TOKEN",
    "{COMPANY}-1234",
    "{chinese}",
    '{{"customer": "{Family}"}}',
    "/srv/x/site-packages/{company}/a.py",
]
CASES = own_cases()


def invent(chance):
    def word():
        return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4))

    def noise(length):
        return "".join(chance.choices(string.ascii_letters + string.digits, k=length))

    made = {name: word() for name in ("login", "company", "host", "database")}
    made |= {name: word().title() for name in ("Person", "Family", "Type")}
    return made | {
        "COMPANY": made["company"].upper(),
        "secret_word": "heronry",
        "Secret_word": "Heronry",
        "password": noise(5) + chance.choice("!#%*") + noise(5),
        "token": noise(36),
        "address": f"10.{chance.randrange(256)}.{chance.randrange(256)}.{chance.randrange(256)}",
        "chinese": "".join(chance.sample("岚汐珩璟翊昶霁骞", 3)),
    }


def planted(chance, text, templates):
    """The text with private things between its words, and those things."""
    made, words = invent(chance), text.split(" ")
    for template in chance.sample(templates, 4):
        words.insert(chance.randrange(len(words) + 1), template.format_map(made))
    return " ".join(words), made


@pytest.mark.parametrize("seed", range(8))
def test_nothing_planted_is_in_a_query_and_no_secret_is_shown(seed):
    chance = random.Random(seed)
    for case in CASES:
        kind = chance.choice(["error", "error", "selection", "query"])
        base, templates = (
            ("why does this fail", PLACES) if kind == "query" else (case["text"], PLACES + NAMES)
        )
        text, made = planted(chance, base, templates)
        rewritten = ask(text, kind=kind, private_words=("heronry",))
        assert occurring(made.values(), repr(rewritten.sent)) == [], text
        assert occurring([made["token"]], repr(rewritten)) == [], text


def test_nothing_planted_is_in_any_byte_that_a_source_receives(home, web, tmp_path):
    engines.serve(web, engines.rows_about("error"))
    keys = {f"{name}ApiKey": f"{name}-key" for name in ("deepseek", "google", "brave", "kimi")}
    settings = keys | {
        "sources": [name for name in SOURCE_NAMES if name not in LOCAL_SOURCES],
        "endpoints": web.endpoints,
        "googleCx": "engine",
        "privateWords": ["heronry"],
        "paidSearchesPerDay": 1000,
    }
    chance = random.Random(2027)
    with Client(home, settings) as client:
        for case in chance.sample(CASES, 24):
            kind = chance.choice(["error", "error", "selection", "query"])
            base, templates = ("sort an array", PLACES) if kind == "query" else (case["text"], PLACES + NAMES)
            text, made = planted(chance, base, templates)
            buffer = "import {company}_core\nclass {Type}: ...\n{company}_core.run()\n".format_map(made)
            uri = client.open(tmp_path / made["company"] / f"{made['database']}.py", buffer)
            seen = len(web.requests)
            reply = client.command(
                "search", uri=uri, position={"line": 2, "character": 15}, fresh=True, **{kind: text}
            )
            assert bool(web.requests[seen:]) == bool(reply["sentQuery"])
            assert occurring(made.values(), " ".join(map(every_byte, web.requests[seen:]))) == [], text
    assert {request.path.split("/")[1] for request in web.requests} >= set(settings["sources"]) - {"mdn"}


SHAPES = [
    'Traceback (most recent call last):\n  File "{root}/{company}/jobs.py", line 3, in run\n'
    "    raise {Type}Error(text)\n{Type}Error: the offer is confidential until {Family} signs",
    "KeyError: '{database}_margin'",
    "Access denied for user '{login}'@'{host}' (using password={password})",
    "TypeError: send_file() got an unexpected keyword argument '{database}_limit'",
    "fatal: repository 'https://github.com/{company}/{database}.git/' not found",
    "ERROR the offer is confidential until {Family} signs: connection refused",
]
OWN_SOURCE = (
    "class {Type}Error(Exception): ...\ndef run(text, {database}_limit):\n    raise {Type}Error(text)\n"
    'log.error(f"the offer is confidential until {{who}} signs")\n'
)


@pytest.mark.parametrize("kind", ["error", "query"])
def test_no_route_takes_a_planted_name_to_an_engine(home, web, tmp_path, kind):
    """No file is open. Each error is searched, repeated from history, edited and summarised."""
    engines.serve(web, engines.rows_about("error"))
    settings = {"sources": ["duckduckgo"], "endpoints": web.endpoints, "privateWords": ["heronry"]}
    made = invent(random.Random(kind))
    root = tmp_path / "project"
    (root / made["company"]).mkdir(parents=True)
    (root / "pyproject.toml").write_text("[project]\nname = 'x'\n")
    (root / made["company"] / "jobs.py").write_text(OWN_SOURCE.format_map(made))
    place = {"uri": root.as_uri(), "fresh": True}
    with Client(home, settings | {"fetchProvider": "kimi", "kimiApiKey": "kimi-key"}) as client:
        for shape in SHAPES:
            text = shape.format(root=root, **made)
            asked = {kind: text}
            first = client.command("search", **place, **asked)
            shown = client.command("rewrite", **place, **asked)["query"]
            replayed = client.command(
                "search", **place, **client.command("history")["history"][0]["arguments"]
            )
            assert replayed["sentQuery"] == first["sentQuery"]
            client.command("search", **place, **asked, edited=text)
            client.command("search", **place, **asked, edited=shown)
            with contextlib.suppress(RequestError):  # there may be nothing to summarise
                client.command("summarize", **place, **asked)
        for rest in ("HeronRy", "%48eronry", f"?code={made['login']}", made["token"]):
            with pytest.raises(RequestError, match="No provider may see"):
                client.command("fetch", url=f"https://docs.example.org/{rest}")
    received = " ".join(map(every_byte, web.requests))
    assert "KeyError" in received
    assert occurring([*made.values(), "confidential", "the offer"], received) == []


PIECES = [
    *"'\"`“”()[]{}<>:=@/\\.,;-|^ \n\t\r\x00\x1b错",
    "Error",
    "error: ",
    "  at ",
    "File ",
    "user ",
    "a",
    "1",
]


@given(
    st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=60).map("".join)),
    st.sampled_from(["query", "selection", "error"]),
)
def test_any_text_gives_one_printable_line(text, kind):
    rewritten = ask(text, kind=kind, private_words=("a b",))
    assert not any(character < " " for character in rewritten.sent.text + rewritten.shown)
    assert kind == "query" or len(rewritten.sent.words.split()) <= 2 * MAX_WORDS
