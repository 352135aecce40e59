from xml.etree import ElementTree


def failure(report):
    return ElementTree.fromstring(report.render("junit")).find(".//failure")


def test_the_message_names_the_top_finding_and_the_body_is_the_text_report(judged):
    found = failure(judged)
    top = "First: added new:10: ERROR the pool is exhausted; in test_checkout; in none of 3 old runs"
    assert found.get("message").endswith(top)
    assert found.text + "\n" == judged.render("text")


def test_likely_noise_alone_says_how_to_settle_it(judged):
    message = failure(judged._replace(changes=judged.changes[2:], hunks=[], remarks=["Add --baseline RERUN."])).get(
        "message"
    )
    assert "Likely noise: added new:50: tea; only in again.log; it comes and goes." in message
    assert "--baseline RERUN" in message
