"""Spanish, French and German, a browser in another language, no pack at all, and an app's own."""

import re
import tomllib

import pytest

from flask_intake import SetupError, slots
from flask_intake.reading import Act, Awaiting, keywords
from flask_intake.reading.language import FOLDER, english, language_named
from flask_intake.settings import Settings
from tests.reading.forms import BOOKED, NOW, Booking, after, heard, reply_to, say, talk_to

SERVICES = ["Logo", "Branding", "Web"]
EUROS = slots.Money(currency="EUR")


def cases(slot, **by_language):
    return [(slot, code, *pair) for code, pairs in by_language.items() for pair in pairs.items()]


@pytest.mark.parametrize(
    ("slot", "locale", "message", "expected"),
    [
        *cases(
            slots.Boolean(),
            es={"no": False, "no, gracias": False, "Sí": True, "claro que sí": True, "todavía no": False},
            fr={"non": False, "Oui !": True, "pas du tout": False, "non merci": False},
            de={"nein": False, "nö": False, "ja, gerne": True, "leider nicht": False},
        ),
        *cases(
            slots.Name(),
            es={
                "Soy Ana Ruiz": "Ana Ruiz",
                "maría del carmen lópez garcía": "maría del carmen lópez garcía",
                "Buenas": None,
                "un momento": None,
            },
            fr={
                "je m'appelle Awa N'Diaye": "Awa N'Diaye",
                "Anne de Villers": "Anne de Villers",
                "Bonjour": None,
            },
            de={"Ich bin Anna Schmidt": "Anna Schmidt", "Gruber": "Gruber", "Guten Tag": None},
        ),
        *cases(
            slots.Time(),
            es={
                "a las siete y media de la tarde": "19:30",
                "las 9 menos cuarto de la noche": "20:45",
                "19hs": "19:00",
            },
            fr={"19 h 30": "19:30", "20h moins le quart": "19:45", "midi et demi": "12:30", "9h": "09:00"},
            de={"halb acht abends": "19:30", "18 Uhr 30": "18:30", "fünf vor halb acht morgens": "07:25"},
        ),
        *cases(slots.Time(), es={"a las 7": None}, fr={"3 heures": None}, de={"halb acht": None}),
        *cases(slots.Time(), fr={"entre 17h et 18h": None}),
        *cases(slots.DateTime(), fr={"le 12 à 9h": "2027-03-12T09:00:00+00:00"}),
        *cases(slots.Integer(), es={"unos cuantos": None, "unos 300": 300}, de={"ein paar": None}),
        *cases(
            slots.Date(),
            es={
                "esta mañana": "2027-03-10",
                "pasado mañana": "2027-03-12",
                "dentro de dos semanas": "2027-03-24",
            },
            fr={"avant-hier": "2027-03-08", "le jeudi 25": "2027-03-25", "le 15 sept": "2027-09-15"},
            de={
                "letzten Montag": "2027-03-08",
                "heute in einer Woche": "2027-03-17",
                "am 3. Maerz": "2028-03-03",
            },
        ),
        *cases(slots.Date(), es={"el próximo viernes": None}, fr={"lundi prochain": "2027-03-15"}),
        *cases(
            slots.Integer(),
            es={"una docena": 12, "veintidos": 22, "una": 1, "mi mujer y yo": 2},
            fr={"quatre-vingt-dix": 90, "une vingtaine": None, "on sera 6": 6},
            de={"fuenfundzwanzig": 25, "zu dritt": 3, "keine": 0},
        ),
        *cases(
            EUROS,
            es={"1.200,50 €": 1200.5, "12 euros con 50": 12.5, "un millón y medio": None, "30 dólares": None},
            fr={"2 millions d'euros": 2_000_000, "12€50": 12.5, "1 500 balles": 1500},
            de={"1.200,- €": 1200, "12 Euro 50": 12.5, "1,5 Mio. Euro": 1_500_000},
        ),
        *cases(
            slots.MultiChoice(SERVICES),
            es={"todo menos Branding": ["Logo", "Web"]},
            fr={"tout sauf Branding": ["Logo", "Web"]},
            de={"alles außer Branding": ["Logo", "Web"]},
        ),
    ],
)
def test_an_answer(slot, locale, message, expected):
    assert reply_to(slot, message, locale=locale, now=NOW).slots.get("answer") == expected


@pytest.mark.parametrize(
    ("slot", "locale", "message", "expected"),
    [
        *cases(slots.Time(), de={"7pm": "19:00"}, fr={"18 Uhr": "18:00"}),
        *cases(slots.Integer(), es={"four": 4}, fr={"four": 4}, de={"four": 4}),
        *cases(slots.Boolean(), es={"yes": True, "7": None}, de={"7": None}),
    ],
)
def test_a_word_or_two_in_another_language(slot, locale, message, expected):
    assert reply_to(slot, message, locale=locale).slots.get("answer") == expected


@pytest.mark.parametrize(
    ("locale", "asked", "message", "expected"),
    [
        ("es", Awaiting.SUMMARY, "Sí, gracias", {"AGREE": None}),
        ("es", Awaiting.SUMMARY, "si es gratis", {"?": True}),
        ("es", Awaiting.SUMMARY, "no", {"REFUSE": None}),
        ("fr", Awaiting.SUMMARY, "oui, c'est parfait", {"AGREE": None}),
        ("fr", Awaiting.SUMMARY, "changer le package", {"CHANGE": "package"}),
        ("de", Awaiting.SUMMARY, "Ja, das stimmt", {"AGREE": None}),
        ("de", Awaiting.SUMMARY, "ja, aber nicht am 21. Juni", {"UNSURE": None}),
        ("ja", Awaiting.SUMMARY, "yes", {"AGREE": None}),
        ("de", "name", "abbrechen", {"CANCEL": None}),
        ("de", "name", "Jürgen Groß", {"name": "Jürgen Groß"}),
        ("de", "name", "Ich möchte eine Feier buchen", {}),
        ("de", "name", "I'm Mina Park and we are 80 people", {"name": "Mina Park", "guest_count": 80}),
        ("es", "name", "me llamo Ana García", {"name": "Ana García"}),
        ("it", "name", "Mi chiamo Anna", {}),
        ("it", "name", "name: Anna Rossi", {"name": "Anna Rossi"}),
        ("it", "email", "la mia mail è anna@example.com", {"email": "anna@example.com"}),
        ("zh", "name", "李明", {"name": "李明"}),
        ("ja", "name", "パーティーを予約したいです", {}),
        ("es", "guest_count", "somos 80", {"guest_count": 80}),
        ("es", "event_date", "mañana", {"event_date": "2027-03-11"}),
        ("de", "start_time", "um 18 Uhr", {"start_time": "18:00"}),
        ("fr", "location", "Salle des fêtes", {"location": "Salle des fêtes"}),
        ("fr", "location", "je ne sais pas encore", {"UNSURE": None}),
    ],
)
def test_a_reply_to_a_booking(locale, asked, message, expected):
    known = BOOKED if asked == Awaiting.SUMMARY else {}
    assert heard(Booking, message, asked, known=known, locale=locale) == expected


@pytest.mark.parametrize("locale", [None, "en-US", "es", "fr-CA", "de", "nl"])
@pytest.mark.parametrize(
    "message",
    [
        "I'm Ana Ruiz and we are 80 people, on June 20",
        "Hola, soy Ana Ruiz y somos 80 personas, el 20 de junio",
        "Bonjour, je m'appelle Ana Ruiz, nous serons 80 personnes le 20 juin",
        "Ich heiße Ana Ruiz, wir sind 80 Personen am 20. Juni",
    ],
)
def test_the_words_tell_the_language_whatever_the_browser_says(locale, message):
    found = talk_to(Booking, locale=locale).step(message).slots
    assert found == {"name": "Ana Ruiz", "guest_count": 80, "event_date": "2027-06-20"}


def test_a_browsers_conventions_are_not_those_of_another_language():
    assert reply_to(slots.Date(), "sería el 03/04", locale="en-US").slots == {}
    assert reply_to(slots.Date(), "sería el 03/04", locale="es-ES").slots == {"answer": "2027-04-03"}


def test_a_form_in_german_is_answered_in_german_whatever_the_browser_says():
    form = {
        "Meta": type("Meta", (), {"language": "de"}),
        "adresse": slots.String(),
        "zimmer": slots.Integer(),
    }
    found = say(talk_to(form, locale="en-US"), "lindenstr. 4, 50674 koln", "drei").slots
    assert found == {"adresse": "lindenstr. 4, 50674 koln", "zimmer": 3}
    for locale in ("en-US", "de"):
        assert talk_to(form, locale=locale).step("I live at 4 High Street").slots == {
            "adresse": "4 High Street"
        }
    assert talk_to(form, {"adresse": "Am Markt 3"}, locale="en-US").step("two").slots["zimmer"] == 2


def test_a_plain_answer_that_the_weights_miss_is_checked():
    known = {name: value for name, value in BOOKED.items() if name != "location"}
    stored = after(Booking, "en la sala mayor", "ok", known=known, locale="es")
    assert stored["location"].endswith("sala mayor")


@pytest.mark.parametrize(
    ("slot", "messages", "expected"),
    [
        (slots.Boolean(question="¿Usa gafas?"), ["sin ellas no veo ni el bus"], True),
        (slots.Name(), ["Iba a ir Pedro pero irá Amparo Villa", "sí"], "Amparo Villa"),
    ],
)
def test_a_roundabout_answer_is_understood(slot, messages, expected):
    assert reply_to(slot, *messages, locale="es").slots == {"answer": expected}


@pytest.mark.parametrize(
    ("locale", "slot", "message", "wrong"),
    [
        (
            "fr",
            slots.Boolean(question="Serez-vous à la maison ?"),
            "je suis retraité, je ne bouge pas",
            False,
        ),
        ("de", slots.Boolean(question="Ist der Wagen unfallfrei?"), "da ist nie was gewesen", False),
        ("de", slots.Choice(["Schaltgetriebe", "Automatik"]), "der schaltet von allein", "Schaltgetriebe"),
    ],
)
def test_a_roundabout_answer_is_checked_before_it_is_stored(locale, slot, message, wrong):
    assert reply_to(slot, message, locale=locale).slots.get("answer") != wrong


def test_keywords_are_the_same_however_a_thing_is_asked_for():
    assert keywords("Hi, I'd like to book some Parties, please", english()) == keywords(
        "booking a party", english()
    )
    assert keywords("Is there parking?", english()) == {"park"}


@pytest.mark.parametrize("code", ["en", "es", "fr", "de"])
def test_a_pack_is_whole_and_well_formed(code):
    language, known = language_named(code, None, None), english().data
    own = tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8"))
    assert own.keys() <= known.keys()
    referred_to = set(re.findall(r"\{([a-z_]+)\}", str(language.data)))
    tables = {*language.data, *language.words, *language.data["phrases"], "any_month", "any_weekday"}
    assert referred_to <= tables
    language.compile_all()
    assert all(map(language.forms, known["forms"]))
    assert {Act(name) for name, _ in language.commands} == set(map(Act, known["commands"]))


def test_an_app_adds_words_to_a_shipped_pack(tmp_path):
    (tmp_path / "de.toml").write_text('[days_from_today]\n"überübermorgen" = 3\n', "utf-8")
    assert reply_to(slots.Date(), "Überübermorgen", locale="de", translations=str(tmp_path)).slots == {
        "answer": "2027-03-13"
    }
    assert reply_to(slots.Date(), "morgen", locale="de", translations=str(tmp_path)).slots == {
        "answer": "2027-03-11"
    }


@pytest.mark.parametrize("text", ["[phrases", "[phrases]\nno = ['(nee']", "stemmer = 'elvish'"])
def test_a_broken_pack_stops_the_app_from_starting(tmp_path, text):
    (tmp_path / "nl.toml").write_text(text)
    with pytest.raises(SetupError, match=r"nl\.toml"):
        Settings.from_config({"INTAKE_TRANSLATIONS": tmp_path})
