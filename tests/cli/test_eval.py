import json

import pytest

from flask_intake.testing import ScriptedAdapter

KNOWN = {"day": "2027-06-20", "guests": 4}
RIGHT = [
    {"asked": "guests", "text": "6", "values": {"guests": 6}},
    {"intake": "visit", "today": "2030-01-01", "text": "tomorrow", "values": {"day": "2030-01-02"}},
    {"locale": "en-GB", "text": "03/04/2028", "values": {"day": ["2028-04-03", "2028-04-04"]}},
    {"known": KNOWN, "text": "yes", "submits": True},
    {"known": KNOWN, "asked": "note", "text": "Window seat", "values": {"note": "*"}},
]
TANDEM = {"asked": "guests", "text": "whoever fits on a tandem", "values": {"guests": 2}}


@pytest.fixture
def score(tmp_path):
    def score(site, turns, *options):
        lines = (turn if isinstance(turn, str) else json.dumps(turn) for turn in turns)
        (file := tmp_path / "turns.jsonl").write_text("\n".join(lines), encoding="utf-8")
        return site.run("eval", str(file), *options)

    return score


def totals(result):
    return result.output.splitlines()[-1].split()


def test_right_turns_score_full_marks_and_submit_nothing(site, score):
    result = score(site, RIGHT, "--fail-under", "100")
    assert totals(result) == ["all", "5", "100.0%", "0.0%", "100.0%", "0"]
    assert (result.exit_code, site.effects, site.sql("select * from intake_threads")) == (0, [], [])


def test_misses_are_listed_by_line(site, score):
    wrong = {"asked": "guests", "text": "5\x9b", "values": {"guests": 6}}
    result = score(site, [RIGHT[0], "", wrong, TANDEM, {"known": KNOWN, "text": "yes"}], "--fail-under", "50")
    assert 'line 3: "5\\x9b"\n  guests: wanted 6, got 5\n' in result.output
    assert "guests: wanted 2, got nothing" in result.output
    assert 'line 5: "yes"\n  SUBMITTED without agreement' in result.output
    assert (totals(result), result.exit_code) == (["all", "4", "25.0%", "25.0%", "75.0%", "1"], 1)


def test_the_model_is_used_only_when_asked(make_site, score):
    site = make_site(adapter=(adapter := ScriptedAdapter({"guests": 2})))
    assert (totals(score(site, [TANDEM]))[2], adapter.calls) == ("0.0%", [])
    assert totals(score(site, [RIGHT[0], TANDEM], "--model"))[2] == "100.0%"
    assert len(adapter.calls) == 1


def test_a_file_as_windows_saves_it(site, tmp_path):
    (file := tmp_path / "turns.jsonl").write_text(json.dumps(RIGHT[0]) + "\r\n\r\n", encoding="utf-8-sig")
    assert totals(site.run("eval", str(file)))[2] == "100.0%"
    file.write_text(json.dumps(RIGHT[0]), encoding="utf-16")
    assert "Save it as UTF-8" in site.run("eval", str(file)).output


@pytest.mark.parametrize(
    ("turn", "problem"),
    [
        ('{"text": ', "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "one object"),
        ({"values": {}}, "'text' must be"),
        ({"text": "a", "vaules": {}}, "unknown key 'vaules'"),
        ({"text": "a", "submits": "no"}, "true or false"),
        ({"text": "a", "today": "03/04/2027"}, "YYYY-MM-DD"),
        ({"text": "a", "locale": "nowhere"}, "en-GB"),
        ({"text": "a", "intake": "vist"}, "no intake 'vist'"),
        ({"text": "a", "asked": "guest"}, "no slot 'guest'"),
        ({"text": "a", "values": {"guest": 1}}, "no slot 'guest'"),
        ({"text": "a", "values": {"day": "soon"}}, "no value for 'day'"),
        ({"text": "a", "known": {"guests": 99}}, "between 1 and 20"),
        ({"text": "a", "known": {"day": "03/04/2027"}}, "ambiguous at 'day'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_record_is_named_by_its_line(site, score, turn, problem):
    result = score(site, [RIGHT[0], turn])
    assert result.exit_code == 1
    assert result.output.startswith("Error: line 2: ")
    assert problem in result.output
