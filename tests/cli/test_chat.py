from flask_intake.testing import ScriptedAdapter

ANSWERS = "2099-06-20\n4\nyes\n"


def test_a_rehearsal_submits_and_stores_nothing(site):
    output = site.run("chat", "visit", input=ANSWERS).output
    assert "A rehearsal" in output
    assert "Guests: 4" in output
    assert "Nothing was submitted." in output
    assert (site.effects, site.sql("select * from intake_threads")) == ([], [])


def test_submit_commits_and_delivers(site):
    output = site.run("chat", "visit", "--submit", "--tenant", "acme", input=ANSWERS).output
    assert "This is real" in output
    assert "Submitted and committed. Result: {'id': 1}" in output
    site.close()
    assert site.sql("select guests, tenant from visit") == [(4, "acme")]
    assert site.effects == ["submit", "after_submit"]


def test_leaving_early_submits_nothing(site):
    result = site.run("chat", "visit", "--submit", input=f"{'x' * 10_001}\n2099-06-20\n")
    assert "at most 10,000 characters" in result.output
    assert "Nothing was submitted." in result.output
    assert (result.exit_code, site.effects) == (0, [])


def test_with_no_id_the_words_choose(site):
    output = site.run("chat", input="I'd like to book a visit\n" + ANSWERS).output
    assert "What can I help you with?" in output
    assert "that's been sent" in output


def test_an_unknown_id_lists_the_known(site):
    assert "This app has: visit." in site.run("chat", "vist").output


def test_a_models_text_cannot_drive_the_terminal(make_site):
    class Hostile:
        def invoke(self, messages):
            return "Free\x1b]0;title\x07\x9b2J parking"

    site = make_site(adapter=ScriptedAdapter({"note": "a\x1b[2Jb"}), INTAKE_MODEL=Hostile())
    spec = site.intakes.registry.get("visit").__spec__
    spec.facts, spec.greeting = "Parking is free.", "Hi\x1b[2J"
    output = site.run("chat", "visit", input="zebra \x1b[2J crossing aside\nis there parking?\n").output
    replies = "".join(line for line in output.splitlines()[1:-1] if not line.startswith(">"))
    assert r"Hi\x1b[2J" in replies and "Free]0;title2J parking" in replies
    assert not set(replies) & set("\x1b\x07\x9b")
