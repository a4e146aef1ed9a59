"""An Appointment in emails and their calendar file, in plain text and in the plain form."""

import datetime as dt
import html
import re
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar

from flask_intake import slots
from tests.smtp import text_of
from tests.web.conftest import LEAD

LONDON = ZoneInfo("Europe/London")
# The clocks go forward on the Sunday between.
SATURDAY, MONDAY = (dt.datetime(2036, 3, day, 9, tzinfo=LONDON) for day in (29, 31))
NIGHT = dt.datetime(2036, 3, 30, 0, 30, tzinfo=LONDON)


@pytest.fixture
def clinic(make_sqlite_site):
    def make(**options):
        sent = []
        config = {
            "INTAKE_MAILER": sent.append,
            "MAIL_DEFAULT_SENDER": "desk@example.com",
            "SERVER_NAME": "localhost",
        }
        visit = slots.Appointment(lambda: [SATURDAY, NIGHT, MONDAY], **options)
        meta = {"receipt_to": "email", "notify": ["staff@example.com"]}
        site = make_sqlite_site(config, meta=meta, visit=visit)
        site.sent, site.submit = sent, lambda values: site.add(LEAD)
        return site

    return make


def book(site, start, **body):
    site.step(values=LEAD | {"visit": start.isoformat()}, **body)
    assert site.step(confirm=True, **body)["executed"]
    return delivered(site)


def delivered(site):
    site.store.outbox.close()
    site.app.test_cli_runner().invoke(args=["intake", "deliver"])
    return {message["To"]: message for message in site.sent}


def event_in(message):
    [file] = message.iter_attachments()
    assert (file.get_filename(), file.get_param("method")) == ("visit.ics", "REQUEST")
    [event] = Calendar.from_ical(file.get_content()).events
    return event


@pytest.mark.parametrize(
    ("start", "utc"), [(SATURDAY, "03-29T09:00"), (NIGHT, "03-30T00:30"), (MONDAY, "03-31T08:00")]
)
def test_the_calendar_file_has_the_instant_across_a_change_of_clocks(clinic, start, utc):
    site = clinic(minutes=90, location=lambda values: f"Room of {values['name']};\nEND:VEVENT")
    mail = book(site, start, timezone="America/New_York")
    event = event_in(mail[LEAD["email"]])
    assert event.start == dt.datetime.fromisoformat(f"2036-{utc}Z")
    assert event.end - event.start == dt.timedelta(minutes=90)
    assert event["location"] == "Room of Mina Park;\nEND:VEVENT"
    assert "(New York Time)" in text_of(mail[LEAD["email"]])
    assert list(mail["staff@example.com"].iter_attachments()) == []


def test_staff_read_the_time_on_their_own_clock_and_in_their_own_language(clinic):
    mail = book(clinic(), MONDAY, timezone="Asia/Tokyo", locale="de")
    assert "Monday 31 March 2036 at 9 am (UTC+01:00; the visitor is in Asia/Tokyo)" in text_of(
        mail["staff@example.com"]
    )


def test_a_change_by_record_keeps_the_entrys_name_and_staff_read_both_times_on_their_clock(clinic):
    site = clinic()

    class Move(site.store.registry.get("lead")):
        note = slots.String(required=False)

        class Meta:
            id, title = "move", "Move it"

        def load(self, context):
            return LEAD | {"visit": SATURDAY, "note": "Bring the X-rays"}

    site.intakes.add(Move)
    with site.app.app_context():
        for given in ({"values": {"visit": MONDAY.isoformat(), "note": None}}, {"confirm": True}):
            reply = site.intakes.step("move", thread_id="t", record=1, timezone="Asia/Tokyo", **given)
    assert reply.executed
    mail = delivered(site)
    assert event_in(mail[LEAD["email"]])["summary"] == "Lead"
    assert "Was: Saturday 29 March 2036 at 9 am" in text_of(mail["staff@example.com"])
    assert "Removed: Bring the X-rays" in text_of(mail["staff@example.com"])


def test_an_appointment_that_is_removed_from_a_record_is_shown_to_staff(clinic):
    site = clinic(required=False)

    @site.intakes.add
    class Edit(site.store.registry.get("lead")):
        def load(self, context):
            return LEAD | {"visit": SATURDAY}

    with site.app.app_context():
        for given in ({"values": {"visit": None}}, {"confirm": True}):
            reply = site.intakes.step("edit", thread_id="t", record=1, timezone="Asia/Tokyo", **given)
    assert reply.executed
    assert "Removed: Saturday 29 March 2036 at 9 am" in text_of(delivered(site)["staff@example.com"])


def test_two_bookings_are_two_entries_unless_the_app_says_otherwise(clinic):
    for options, count in (({}, 2), ({"event_id": lambda values: values["email"]}, 1)):
        site = clinic(**options)
        mail = [book(site, time, thread_id=f"{count} {time.day}") for time in (SATURDAY, MONDAY)]
        assert len({event_in(each[LEAD["email"]])["uid"] for each in mail}) == count


def uid_from(site, intake, time, **about):
    with site.app.app_context():
        for given in ({"values": LEAD | {"visit": time.isoformat()}}, {"confirm": True}):
            reply = site.intakes.step(intake, thread_id=f"{intake} {time.day}", **about, **given)
    assert reply.executed
    return event_in(delivered(site)[LEAD["email"]])["uid"]


def test_the_same_id_is_one_entry_only_among_intakes_that_share_their_bookings(clinic):
    site = clinic()
    site.submit = lambda values: {"id": 1}

    @site.intakes.add
    class FollowUp(site.store.registry.get("lead")):
        pass

    @site.intakes.add
    class Vet(FollowUp):
        def submit(self, values, context):
            return {"id": 1}

    @site.intakes.add
    class MoveVet(Vet):
        def load(self, context):
            return LEAD | {"visit": SATURDAY}

        def submit(self, values, context):
            pass

    lead, follow_up, vet = (uid_from(site, intake, SATURDAY) for intake in ("lead", "follow_up", "vet"))
    assert lead == follow_up != vet
    assert uid_from(site, "move_vet", MONDAY, record=1) == vet


def test_two_bookings_for_one_customers_record_are_two_entries(clinic):
    site = clinic()

    @site.intakes.add
    class Regular(site.store.registry.get("lead")):
        def load(self, context):
            return LEAD

    assert uid_from(site, "regular", SATURDAY, record=7) != uid_from(site, "regular", MONDAY, record=7)


def test_plain_text_lists_the_times_once_and_takes_a_mark(clinic):
    site = clinic()
    with site.app.app_context():

        def step(**given):
            return site.intakes.step("lead", thread_id="sms", plain_text=True, **given)

        text = step(values=LEAD).assistant_message
        assert text.count("March") == 3
        mark = text.splitlines()[-1].partition(".")[0]
        assert step(message=mark).slots["visit"] == MONDAY.isoformat()


def test_the_plain_form_has_a_menu_and_a_box(clinic):
    client, page = clinic().client, "/llm/intakes/lead?plain"

    def post(response, *entered):
        action = html.unescape(re.search(r'<form[^>]* action="([^"]+)"', response.text)[1])
        data = {f"slot.{name}": value for name, value in LEAD.items()} | {"slot.visit": list(entered)}
        data |= re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', response.text)
        return client.post(
            action, data=data, headers={"Sec-Fetch-Site": "same-origin"}, follow_redirects=True
        )

    form = client.get(page)
    assert f'<option value="{SATURDAY.isoformat()}"' in form.text
    form = post(form, "", "march 31 2036 at 3pm")
    assert "That time isn't free. The nearest I have is" in html.unescape(form.text)
    assert "I need this one" not in form.text
    summary = post(form, MONDAY.isoformat(), "")
    assert "March 2036 at 9 am (London Time)" in summary.text
    assert 'name="revision"' in summary.text
