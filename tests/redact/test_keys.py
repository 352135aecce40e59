import base64
import json
import random
import textwrap

import pytest

from logdiff.redact import redact

BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
WRAPPINGS = {
    "bare": "{}".format,
    "prefix": "2027-01-04T12:00:00.1234567Z web | {}".format,
    "suffix": "{} request=17 module=tls".format,
    "source": '    "{}\\n" +'.format,
    "record": lambda line: json.dumps({"level": "info", "msg": line, "pid": 7}),
    "escaped": lambda line: json.dumps({"log": line + "\n", "stream": "stdout"}).replace("/", "\\/"),
}


def body(size):
    return textwrap.wrap(base64.b64encode(random.Random(size).randbytes(size)).decode(), 64)


def run(lines):
    result = redact("".join(f"{line}\n" for line in lines).encode())
    assert redact(result.text)[:2] == result[:2]
    return result.text.decode().splitlines(), sorted(result.dropped)


@pytest.mark.parametrize("size", [96, 97, 99, 110, 121, 1190])
@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
def test_every_line_of_the_body_goes_whatever_is_around_it(wrap, size):
    key = body(size)
    lines, dropped = run(map(wrap, ["loading", BEGIN, *key, END, "done"]))
    assert lines == [wrap("loading"), wrap(BEGIN), *["<SECRET>"] * len(key), wrap(END), wrap("done")]
    assert dropped == list(range(2, 2 + len(key)))


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
def test_a_key_that_is_cut_off_goes_and_hides_no_other_line(wrap):
    headers = ["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,00", ""]
    assert run(map(wrap, [BEGIN, *headers, *body(96), "panic", "stop"]))[1] == [1, 2, 4, 5]
    assert run(map(wrap, ["cut", "here", *body(99), END, "done"]))[1] == [2, 3, 4]


def test_other_output_among_the_lines_stays():
    first, second, short = body(99)
    lines, _ = run([BEGIN, first, "panic: stop", second, "worker 2 died", short, END])
    assert lines == [BEGIN, "<SECRET>", "panic: stop", "<SECRET>", "worker 2 died", "<SECRET>", END]


def test_a_marker_that_is_only_mentioned_hides_nothing():
    lines = [f"expected {BEGIN} at line 1", "", "digest " + "3f9a8b7c" * 8, "/usr/local/lib/python/site/packages/tls"]
    assert run(lines) == (lines, [])


@pytest.mark.parametrize("joint", ["\\n", "\\\\n", " ", "#012"])
def test_a_key_on_one_line(joint):
    assert run(["pem: " + joint.join([BEGIN, *body(121), END]) + " ok"]) == ([f"pem: {BEGIN}<SECRET>{END} ok"], [])


@pytest.mark.parametrize("opening", [["private_key: |", f"  {BEGIN}"], [f'PRIVATE_KEY="{BEGIN}']])
def test_a_named_key_keeps_its_markers(opening):
    lines, dropped = run([*opening, *(f"  {line}" for line in body(99)), f"  {END}"])
    assert lines == [*opening, *["<SECRET>"] * 3, f"  {END}"]
    assert len(dropped) == 3
