"""Both lists of lines are model-written. In them, ⏎ is a line feed and ⇥ a tab."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from logdiff.pcre import compiled
from logdiff.redact import redact
from logdiff.redact.signs import TOKENS, signed_lines

VALUE = "".join(["Zq7", "madeUp", "9xK2w", "Lm4Tt8"])


def listed(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.replace("⏎", "\n").replace("⇥", "\t").replace("<RANDOM>", VALUE) for line in lines]


FORMS, HARMLESS = listed("forms.txt"), listed("harmless.txt")
CUES = [" -p", " + a", "token,", "token: {", "A_B=", " 'a1B2c3D4e5' token", "pass=a"]


def run(text, **options):
    return redact(f"{text}\n".encode(), **options)


def redacted(text, **options):
    return run(text, **options).text.decode().removesuffix("\n")


@pytest.mark.parametrize("form", FORMS)
def test_the_secret_goes_and_nothing_else(form):
    assert redacted(form.replace("<SECRET>", VALUE)) == form
    stamped = "\n".join(f"2027-01-04T12:00:00.1234567Z {line}" for line in form.split("\n") if line)
    assert redacted(stamped.replace("<SECRET>", VALUE)) == stamped


@pytest.mark.parametrize("value", ["hunter2", "84920173", "swordfish"])
@pytest.mark.parametrize(
    "form",
    [
        "login user=bob pass={}",
        "Cookie: lang=en; remember_me={}",
        "CREATE USER app IDENTIFIED BY {}",
        "+ aws configure set aws_secret_access_key {}",
        "aws_secret_access_key    {}",
        "| password | {} |",
        "+ tool -password {} -v",
        "APP_KEY={}",
        '"SecretString": "{}"',
        '"password":\n  "{}"',
        "Authorization: OAuth {}",
        "The root password has been set to '{}'.",
    ],
)
def test_a_weak_value_goes_where_the_form_leaves_no_doubt(form, value):
    assert redacted(form.format(value)) == form.format("<SECRET>")


@pytest.mark.parametrize("line", HARMLESS)
def test_outcomes_counts_and_missing_values_stay(line):
    assert redacted(line) == line


@pytest.mark.parametrize(
    "form",
    [
        'password="ab {}" user=bob',
        'password="a\\"b{}" user=bob',
        "PASSWORD 'a''b{}' user=bob",
        "password=ab\\{} user=bob",
        "password=a;b,c){} user=bob",
        "password=a'b{} user=bob",
        "password: ab={} user=bob",
        "password=(a{} user=bob",
        "password=[a]{} user=bob",
        "UID=sa;PWD=a/{};user=bob",
        "N8N_ENCRYPTION_KEY={} user=bob",
        "MAX_MIND_LICENSE_KEY={} user=bob",
        "Pwd={{a; {}}}; user=bob",
        "APP_KEY=base64:{} user=bob",
        "postgres://app:ab/{}@db user=bob",
        "postgres://app:p@{}@db user=bob",
        "https://aws:" + "x" * 2000 + "{}@index user=bob",
        'password="' + "x " * 9000 + '{}" user=bob',
        '{{"Authorization": "Digest nonce=1, response={}", "a": "user=bob"}}',
        'password = "old" -> "{}" user=bob',
        '"password": ["old", "{}"] user=bob',
        "password: |\n  first\n  {}\nuser=bob",
    ],
    ids=lambda form: form[:30],
)
def test_an_awkward_value_goes_whole(form):
    result = redacted(form.format(VALUE))
    assert VALUE[-6:] not in result
    assert "user=bob" in result


@pytest.mark.parametrize("start", " ".join(TOKENS).split())
def test_a_known_token_needs_no_name(start):
    rests = {"xox": "b-{0}", "xapp-": "1-{0}", "sk_": "live_{0}", "rk_": "test_{0}", "SG.": "{0}.{0}"}
    rests |= {"eyJ": "{0}.{0}.{0}", "AKIA": "A1" * 8, "ASIA": "A1" * 8}
    assert redacted(f"using {start}{rests.get(start, '{0}').format(VALUE * 2)} now") == "using <SECRET> now"


@pytest.mark.parametrize("mask", ["***", "[MASKED]", "[secure]"])
@pytest.mark.parametrize(
    "form",
    [
        "token: {}",
        '{{"pwd":"{}"}}',
        "Authorization: basic {}",
        "Cookie: sid={}",
        "https://bob:{}@host",
        "tool --password {} -v",
        "The password is {}",
        "tool -p {}",
        "WALLET_SEED={}",
        "Authorization: Splunk {}",
    ],
)
def test_a_value_that_the_ci_service_masked_equals_a_real_one(form, mask):
    assert run(form.format(mask))[:3] == run(form.format(VALUE))[:3]


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("mounting secret={} into pod web", "db-prod-creds", "db-test-creds"),
        ("unexpected token: {}", "RBRACE", "SEMICOLON"),
        ("swap token={} amount=5", "USDC-ETH", "SHIB-ETH"),
        ("tls private_key={}", "/etc/tls/prod.key", "/etc/tls/test.key"),
        ("secret={}", "k8s-creds-v1", "k8s-creds-v2"),
    ],
)
def test_a_change_of_plain_words_can_be_told(form, old, new):
    before, again, after = (run("up\n" + form.format(value)) for value in (old, old, new))
    assert before.text == after.text
    assert list(before.words) == list(after.words) == [1]
    assert again.words == before.words != after.words


def test_a_line_with_a_real_secret_gives_no_words():
    assert run(f"secret=db-creds password={VALUE}\npassword=hunter2\ntoken=84920173").words == {}


@pytest.mark.parametrize("count", [1, 150])
def test_a_secret_goes_wherever_else_it_is_shown(count):
    form = "".join(f"sent x<{n}>y\npassword=<{n}>\n<{n}>\n" for n in range(count))
    text = compiled(r"<(\d+)>").sub(f"$1-{VALUE}".encode(), form.encode())
    assert redact(text).text == compiled(r"<\d+>").sub(b"<SECRET>", form.encode())
    assert redact(text, disabled=["secret-echo"]).text.count(VALUE.encode()) == 2 * count


@pytest.mark.parametrize(("value", "other"), [("postgres",) * 2, ("abc123",) * 2, ("20270104", "120270104")])
def test_a_word_or_a_short_value_has_no_echo(value, other):
    assert redacted(f"password={value}\nuser {other}") == f"password=<SECRET>\nuser {other}"


def test_spans_from_users_rules():
    assert redacted("card 4111x1111 ok\nsaw 4111x1111", more=[(5, 14)]) == "card <SECRET> ok\nsaw <SECRET>"
    assert redacted("a bc\nde f", more=[(2, 7), (3, 4)], disabled=["secrets"]) == "a <SECRET>\n<SECRET> f"
    assert redacted("card <SECRET>", more=[(6, 12)]) == "card <SECRET>"


def test_garbled_lines_keep_their_number_and_settle_at_once():
    pick = random.Random(0).choice
    for _ in range(500):
        parts = (pick(FORMS + HARMLESS).replace("<SECRET>", pick([VALUE, "a-b", "***", "é€x1y2z3"])) for _ in range(3))
        text = "".join(part[pick([0, 3]) : pick([None, -2])] + pick(" \n,") for part in parts)
        result = run(text)
        assert result.text.decode().count("\n") == text.count("\n") + 1
        assert redact(result.text).text is result.text


@pytest.mark.parametrize(
    "piece", ["a_key=", 'password="', "cookie=a; ", "curl ", "://a:", "eyJaaaaaaaa", "\\", "a1", *CUES]
)
def test_a_long_hostile_line_exhausts_no_limit_of_the_engine(piece):
    assert redacted(f"password={VALUE} " + piece * (20_000 // len(piece))).startswith("password=<SECRET> ")


@pytest.mark.parametrize("line", ["3 passed in 0.1s", "--- PASS: TestX", "author=bob", "mail bob@example.com"])
def test_an_ordinary_line_has_no_sign(line):
    assert not signed_lines(line.encode())


def test_a_log_without_a_sign_loads_no_finder():
    code = "import sys; from logdiff.redact import redact; redact(b'up\\n'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert {name for name in loaded if name.startswith("logdiff.redact.")} == {"logdiff.redact.signs"}


@pytest.mark.parametrize("filler", ["ab ", "a1", "\\a", "a=b; ", "a=b, ", "/a"])
def test_no_form_exhausts_the_engines_stack_with_a_long_value(filler):
    markers = [f"-----{edge} PRIVATE KEY-----<SECRET>" for edge in ("BEGIN", "END")]
    text = "\n".join(form.replace("<SECRET>", filler * 4000) for form in FORMS[:90] + markers)
    assert redacted(text).count("\n") == text.count("\n")


@pytest.mark.parametrize("name", ["password=", 'password="', "Cookie: a=", "token "])
def test_a_value_of_many_megabytes_goes(name):
    assert redacted(name + "é1ab" * 2_500_000 + "\nnext") == f"{name}<SECRET>\nnext"


def test_a_random_folder_is_no_name_of_a_secret():
    line = "read /tmp/k4x9tqpw/part3f2b8c1e-9a4d-4e6f-8b1a-2c3d4e5f6a7b/a.txt"
    assert redacted(line) == line
    assert VALUE not in redacted(f"GET /oauth2token/{VALUE}/x")
