"""What the user types is theirs, but for secrets and places."""

import pytest

from lsp_search.common.settings import Settings
from lsp_search.query.secrets import MASK, mask_secrets
from tests.query.asking import ask, removed, sent
from tests.support.stacks import package, stack


@pytest.mark.parametrize(
    "query",
    [
        "Vec<T> select! net/http I/O and/or 1.2.3",
        'site:docs.python.org -django "event loop" OR closed',
        "site:blog.acme.com deploy guide",
        "https://docs.python.org/3/library/asyncio.html#asyncio.gather explained",
        "bind 0.0.0.0 vs 127.0.0.1 localhost:3000",
        "react@18.2.0 @types/node@20 @tanstack/react-query next@latest",
        "password reset token expired",
        "jwt token: invalid signature",
        "basic authentication with OAuth2.0 key sha256",
        "socket.io fly.io asp.net scipy.io threading.local java.net.URL System.IO.Path org.apache.commons.io",
        "std::vector<int>::iterator a[::2] x[1::2] dead::beef",
        "github.com/gin-gonic/gin golang.org/x/sync/errgroup net/http/httptest",
        "TCP/IP CI/CD read/write/execute text/html sys/types.h Node.js/Express",
        "getServerSidePropsWithAuth0AndI18n TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 x86_64-unknown-linux-gnu",
        r"</div> <br/> /* comment */ a / b 1/2 s/foo/bar/g /\d+/g /MT",
        r"Illuminate\Support\Facades\DB \n vs \r\n",
        "python:3.11-slim node:fs ubuntu:22.04 12:30",
        "edit ~/.bashrc /etc/hosts /dev/null go test ./...",
        "sorted(key=len) token=None user=request.user .env.local",
        "windows 10.0.19045.1 version 1.2.3.4",
        "如何读/写文件？",
        "InvoiceService acme unknownword",
        "?.",
    ],
)
def test_words_and_operators_are_left_alone(query):
    rewritten = ask(query)
    assert (rewritten.sent.text, rewritten.removed) == (query, ())


@pytest.mark.parametrize(
    "private",
    [
        "/home/alice/secret/app.py",
        "/Users/jane/My Projects/x.txt",
        r"C:\Users\Jane Doe\Documents\Q3 plan.xlsx",
        r"C:\Users\Jane Doe",
        r"\\files01\finance\q3.xlsx",
        '"/srv/big data/last year"',
        "~/work/acme",
        "../acme/keys",
        "src/billing/invoice.py:12",
        r"billing\invoice.py",
        "/home/张三/项目/a.py",
        "file:///c%3A/Users/jane/a.py",
        "https://api.acme.com/v1/orders",
        "http://wiki/page",
        "site:wiki.acme.corp",
        "db01.prod.acme.com",
        "dbprod:5432",
        "jenkins.acme.internal/job/deploy",
        "10.2.3.4:8080",
        "10.0.0.0/8",
        "[fd12:3456:789a:1::25]:60825",
        "fe80::1ff:fe23:4567:890a",
        "3c:22:fb:01:02:03",
        "bob@acme.com",
        "root@10.2.3.4",
        "git@github.com:acme/billing.git",
        r"CORP\jsmith",
        "arn:aws:iam::123456789012:user/deploy",
        "jdbc:mysql://db/orders?user=a",
        "Server=db1;Database=Payroll;",
    ],
)
def test_places_are_removed_and_reported(private):
    rewritten = ask(f"why is {private} not found")
    assert rewritten.sent.text == "why is not found"
    assert rewritten.removed


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("password: {}", "sunshine"),
        ("DB_PASSWORD={}", "sunshine"),
        ('"apiKey": "{}"', "two words"),
        ("Password={};Encrypt=True", "two words"),
        ("my password is {}", "Tr0ub4dor&3"),
        ("密码是{}", "abc12345"),
        ("--token {}", "sunshine"),
        ("curl -u bob:{}", "sunshine"),
        ("mysql -u root -p{}", "sunshine"),
        ("identified by '{}'", "sunshine"),
        ("redis://:{}@cache/0", "p@ss/w0rd"),
        ("bob:{}@tcp(db)/shop", "sunshine"),
        ("https://github.com/pallets/flask?token={}", "sunshine"),
        ("Authorization: Bearer {}", "abcdefghijklmnop"),
        ("Cookie: sid={}", "sunshine"),
        ("{}", "ghp_" + "FAKE" * 9),
        ("{}", "sk-proj-" + "fake" * 6),
        ("{}", "AKIA" + "FAKE" * 4),
        ("{}", "eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0."),
        ("{}", "Zk3v9QpL0xWm7RtY2bNc"),
        ("{}", "0123456789abcdef" * 2),
        ("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----", "sunshine"),
    ],
)
def test_a_secret_is_neither_sent_nor_shown(text, secret):
    query = f"{text.format(secret)} gives 401"
    rewritten = ask(query)
    assert secret not in repr(rewritten)
    assert rewritten.sent.text.endswith("gives 401")
    assert "passwords, keys or tokens" in removed(rewritten)
    assert secret not in mask_secrets(query, Settings())


def test_a_connection_string_leaves_only_the_kind_of_database():
    assert sent("postgres://admin:hunter2@db.acme.com:5432/orders times out") == "postgres times out"


def test_configured_keys_are_removed_whatever_they_look_like():
    rewritten = ask("is plain word valid", exa_api_key="plain word")
    assert (rewritten.sent.text, rewritten.shown) == ("is valid", f"is {MASK} valid")
    assert mask_secrets("?k=plain%20word", Settings(exa_api_key="plain word")) == f"?k={MASK}"


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("acme", "ACME"),
        ("acme", "getAcmeClient"),
        ("acme", "com.acme.billing"),
        ("acme", "-acme_db"),
        ("acme", '"acme"'),
        ("acme", "ａｃｍｅ"),
        ("acme", "ac\u200bme"),
        ("acme", "https://github.com/%61cme/tool"),
        ("Blue Heron", "blue   heron"),
        ("Blue Heron", "BlueHeronError"),
        ("BlueHeron", "blue_heron"),
        ("Blue Heron", "blue /opt/x/y heron"),
        ("岚汐科技", "岚汐科技"),
        ("Müller", "MÜLLER"),
        ("kpx", "myKpxClient"),
    ],
)
def test_private_words_never_leave(word, written):
    rewritten = ask(f"retry {written} and wait", private_words=(word,))
    assert rewritten.sent.text == "retry and wait"
    assert "your private words" in removed(rewritten)


def test_a_private_word_spares_its_neighbours():
    assert sent("interface 岚汐的数据库", private_words=("ace", "岚汐", " ")) == "interface 的数据库"


def test_a_private_word_is_not_added_from_the_stack():
    rewritten = ask("await error", stack("python", package("trio")), private_words=("trio",))
    assert (rewritten.sent.text, rewritten.sent.libraries) == ("python await error", ())


def test_nothing_is_sent_when_nothing_is_left():
    rewritten = ask("/home/alice/app.py", stack("python"))
    assert (rewritten.sent.text, rewritten.added) == ("", ())


def test_an_edit_counts_as_typed_and_gains_nothing():
    rewritten = ask("KeyError: 'x'", stack("python"), "error", edited="InvoiceService KeyError /home/a/b.py")
    assert (rewritten.sent.text, rewritten.added) == ("InvoiceService KeyError", ())
    assert removed(rewritten) == "paths: /home/a/b.py"


def test_a_library_that_was_edited_out_is_not_sent_in_another_field():
    error = "requests.exceptions.ConnectionError: Max retries exceeded"
    original = ask(error, kind="error")
    assert original.sent.tracker == "psf/requests"
    assert ask(error, kind="error", edited=original.sent.text) == original
    edited = ask(error, kind="error", edited="Max retries exceeded").sent
    assert (edited.libraries, edited.tracker) == ((), None)


@pytest.mark.parametrize("line_end", ["\n", " "])
def test_a_pasted_traceback_is_treated_as_an_error(line_end):
    lines = [
        "Traceback (most recent call last):",
        '  File "/srv/a/run.py", line 3, in charge_tenant',
        "    ledger.post(amount)",
        "AttributeError: 'Ledger' object has no attribute 'post_entry'",
    ]
    rewritten = ask(line_end.join(lines))
    assert rewritten.sent.text == "python AttributeError object has no attribute"
    assert rewritten.sent.is_error


def test_the_words_after_a_file_are_not_part_of_its_name():
    assert sent("open /home/bob/x.txt fails package.json") == "open fails package.json"
