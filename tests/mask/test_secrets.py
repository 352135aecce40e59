import pytest

import logdiff
from logdiff.render import FORMATS

VALUE = "Zq9" + "xK2m" * 9
KEY = "RSA PRIVATE" + " KEY"

LINES = [
    "clone with gh" + "p_{}",
    "using gl" + "pat-{} now",
    "jwt ey" + "JhbGciOiJI.{0}.{0}",
    "Authorization: Basic {}",
    "headers={{'authorization': 'Bearer {}'}}",
    "Cookie: theme=dark; sessionid={}",
    "connect postgres://app:{}@db/shop",
    "connect postgres://app:p@{}@db/shop",
    "fetch https://{}@git.example/a.git",
    "GET /a?access_token={}&page=2",
    "DB_PASSWORD={}",
    "password: {}",
    "Server=db;Pwd={};Timeout=3",
    '{{"client_secret": "with space {}"}}',
    '{{"body": "{{\\"password\\": \\"{}\\"}}"}}',
    "AWS_SECRET_ACCESS_KEY = {}",
    "run --password {} --verbose",
    "pass\x1b[0mword={}",
    "<password>{}</password>",
    "Command ['tool', '--password', '{}'] failed",
    "curl -s -u admin:{} localhost",
    "ALTER ROLE bob WITH PASSWORD '{}';",
    "CREATE USER bob IDENTIFIED BY '{}';",
    '{{"name":"DB_PASSWORD","value":"{}"}}',
    "[(b'x-api-key', b'{}')]",
    "- name: DB_USER\n  value: bob\n- name: DB_PASSWORD\n  value: {0}\n- name: CI_TOKEN\n  value: '{0}'",
    '  "Name": "API_SECRET",\n  "Value": "{}"',
    "[password] => {}",
    '<add key="ApiKey" value="{}"/>',
    "dsn bob:{}@tcp(db:3306)/shop",
    "jdbc:oracle:thin:scott/{}@db:1521/x",
    "+ mysql -uroot -p{} shop",
    "+ docker login -u bob -p {} registry",
    "GET /cb?next=%2Fa%3Faccess_token%3D{} 200",
    f"-----BEGIN {KEY}-----\n{{0}}\n{{0}}\nAQ==\n-----END {KEY}-----",
    f"web | -----BEGIN {KEY}-----\nweb | {{0}}\nweb | {{0}}",
    f'{{{{"key": "-----BEGIN {KEY}-----\\n{{0}}\\n-----END {KEY}-----\\n"}}}}',
]


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_no_output_holds_a_secret(line):
    text = line.format(VALUE)
    assert VALUE not in logdiff.normalize(text, rules=[{"pattern": ".+", "action": "keep"}])
    for old, new in ((f"a\n{text}\nb\n", f"a\n{text}\nc\n"), ("a\n", f"a\n{text}\n"), (text, "other")):
        for raw in (False, True):
            report = logdiff.compare(old, new, raw=raw)
            assert report.changes
            assert VALUE not in repr(report) + "".join(map(report.render, FORMATS))


def test_explaining_and_learning_hold_no_secret(cli, write):
    runs = [write(f"run{n}", "\n".join(f"n={n} " + line.format(VALUE) for line in LINES[:-3])) for n in (61, 62)]
    output = cli("normalize", "--explain", runs[0]).out + cli("learn", *runs).out
    assert "<SECRET>" in output
    assert VALUE not in output


@pytest.mark.parametrize(
    ("value", "differs"), [(VALUE[::-1], False), ("***", False), ("None", True), ("", True), ('""', True)], ids=range(5)
)
def test_a_secret_may_rotate_but_not_go_missing(value, differs):
    assert bool(logdiff.compare(f"login password={VALUE}", f"login password={value}").changes) == differs


def test_a_key_that_is_cut_off_hides_no_later_line():
    assert logdiff.normalize(f"-----BEGIN {KEY}-----\n{VALUE}\npanic: stop\n").endswith("-----\npanic: stop\n")


def test_a_long_log_loses_no_secret_that_lies_some_lines_below_its_name():
    filler = "".join(f"12:00:00 step {n} of the plan is done\n" for n in range(9000))
    table = "| user | password |\n|------|----------|\n" + "".join(f"| u{n} | {n}{VALUE} |\n" for n in range(40))
    block = f'"token": {{\n  "a": 1,\n  "b": 2,\n  "value": "x{VALUE[::-1]}"\n}}\n'
    old = f"{filler}{block}{filler}{table}{filler}sent x{VALUE[::-1]} once\n"
    report = logdiff.compare(old, old.replace("u30 ", "root ").replace("once", "twice"), raw=True)
    assert len(report.changes) == 2
    assert VALUE not in str(report)
    assert VALUE[::-1] not in str(report)
