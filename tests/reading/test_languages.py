"""Spanish, French and German, a browser in another language, no pack at all, and an app's own."""

import re
import tomllib

import pytest

from flask_intake import SetupError, slots
from flask_intake.reading import Act
from flask_intake.reading.language import FOLDER, english, language_named
from flask_intake.settings import Settings
from tests.reading.forms import BOOKED, Booking, heard
from tests.reading.test_cases import answer, form_of, say, talk_to

SERVICES = ["Logo", "Branding", "Web"]
EUROS = slots.Money(currency="EUR")


def stored(slot, message, locale, **options):
    return answer(slot, message, locale=locale, **options)["slots"].get("answer")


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
    found = stored(slot, message, locale)
    assert (found.lower() if slot.kind == "name" and found else found) == (
        expected.lower() if slot.kind == "name" and expected else expected
    )


@pytest.mark.parametrize(
    ("locale", "address"),
    [
        ("es", "Calle de la Paz 4"),
        ("de", "Straße des 17. Juni 135"),
        ("de", "Am Markt 3"),
        ("fr", "12 rue de l'Église"),
        ("it", "Via della Pace 4"),
        ("nl", "Aan de Gracht 12"),
        ("pt", "Rua do Ouro 7"),
    ],
)
@pytest.mark.parametrize("case", [str, str.lower])
def test_an_address_is_never_cut(locale, address, case):
    reply = say(talk_to(form_of(address=slots.String(), email=slots.Email()), locale=locale), case(address))
    if locale in ("es", "fr", "de") or reply["slots"]:
        assert reply["slots"] == {"address": case(address)}
    else:
        assert case(address) in reply["short_message"]  # it is checked


@pytest.mark.parametrize("locale", ["es", "fr", "de", "en"])
@pytest.mark.parametrize(
    "message",
    ["quiero hablar con una persona", "je veux parler à quelqu'un", "Ich möchte mit einem Menschen sprechen"],
)
def test_asking_for_a_person(locale, message):
    assert heard(Booking, message, "name", locale=locale) == {"HANDOFF": None}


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
    found = say(talk_to(Booking, locale=locale), message)["slots"]
    assert found == {"name": "Ana Ruiz", "guest_count": 80, "event_date": "2027-06-20"}


@pytest.mark.parametrize("name", ["Ella", "ella mason", "Les Brown", "Son Mai"])
def test_a_name_that_is_a_word_elsewhere_stays_a_name(name):
    assert stored(slots.Name(), name, "en").lower() == name.lower()


def test_a_browsers_conventions_are_not_those_of_another_language():
    assert stored(slots.Date(), "sería el 03/04", "en-US") is None
    assert stored(slots.Date(), "sería el 03/04", "es-ES") == "2027-04-03"


@pytest.mark.parametrize(
    ("locale", "message", "submits"),
    [
        ("es", "Sí, todo correcto, gracias", True),
        ("es", "si es gratis", False),
        ("es", "vale, pero todavía no lo envíes", False),
        ("fr", "oui c'est bon, envoyez", True),
        ("fr", "oui si c'est gratuit", False),
        ("fr", "c'est pas bon", False),
        ("de", "Ja, passt so", True),
        ("de", "ja, aber erst morgen", False),
        ("de", "stimmt nicht", False),
        ("de", "sieht gut aus", True),
        ("de", "sieht nicht gut aus", False),
        ("de", "schick es ab", True),
        ("es", "looks good", True),
        ("es", "not yet", False),
    ],
)
def test_agreement(locale, message, submits):
    assert talk_to(Booking, BOOKED, locale=locale).step(message).executed is submits


@pytest.mark.parametrize(
    ("locale", "name", "parts"),
    [
        ("es", "Ana Ruiz López", ["Ana", "Ruiz López"]),
        ("es", "José Luis Ruiz", ["José Luis", "Ruiz"]),
        ("fr", "DUPONT Marie", ["Marie", "DUPONT"]),
    ],
)
def test_a_whole_name_is_parted_as_its_language_does(locale, name, parts):
    form = form_of(first_name=slots.Name(), last_name=slots.Name(), email=slots.Email())
    found = say(talk_to(form, locale=locale), name)["slots"]
    assert [part.lower() for part in found.values()] == [part.lower() for part in parts]


def test_an_app_adds_words_to_a_shipped_pack(tmp_path):
    (tmp_path / "de.toml").write_text('[days_from_today]\n"überübermorgen" = 3\n', "utf-8")
    assert stored(slots.Date(), "Überübermorgen", "de", translations=str(tmp_path)) == "2027-03-13"
    assert stored(slots.Date(), "morgen", "de", translations=str(tmp_path)) == "2027-03-11"


@pytest.mark.parametrize("text", ["[phrases", "[phrases]\nno = ['(nee']", "stemmer = 'elvish'"])
def test_a_broken_pack_stops_the_app_from_starting(tmp_path, text):
    (tmp_path / "nl.toml").write_text(text)
    with pytest.raises(SetupError, match=r"nl\.toml"):
        Settings.from_config({"INTAKE_TRANSLATIONS": tmp_path})


@pytest.mark.parametrize("message", ["1 2", "1 and 2", "logo branding"])
def test_two_options_for_one_choice_are_asked_about(message):
    reply = answer(slots.Choice(SERVICES), message)
    assert reply["slots"] == {} and "Logo or Branding" in reply["short_message"]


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


def checked(form, message, locale, known=None):
    """What is stored, once any check has had a yes."""
    talk = talk_to(form, known, locale=locale)
    reply = talk.step(message)
    return (talk.step("ok") if talk.state.get("checking") else reply).to_dict()["slots"]


@pytest.mark.parametrize(
    ("locale", "message", "name"),
    [
        ("fr", "je m'appelle jean-luc de la tour", "jean-luc de la tour"),
        ("es", "soy jose luis de la fuente", "jose luis de la fuente"),
        ("es", "Me llamo María del Carmen López", "María del Carmen López"),
        ("es", "me llamo María de los Ángeles Soto", "María de los Ángeles Soto"),
        ("es", "Me llamo Rocío del Carmen Vega", "Rocío del Carmen Vega"),
        ("es", "soy María de la Luz Ortega", "María de la Luz Ortega"),
        ("es", "me llamo pedro del valle y mi correo es p@example.com", "pedro del valle"),
        ("de", "ich bin ursula von der heide", "ursula von der heide"),
        ("de", "I'm Tom Baker", "Tom Baker"),
        ("fr", "I’m Tom Baker", "Tom Baker"),
        ("fr", "jm'appelle lea", "lea"),
    ],
)
def test_a_name_is_whole_and_without_its_lead_in(locale, message, name):
    assert checked(form_of(name=slots.Name(), email=slots.Email()), message, locale)["name"] == name


def test_a_town_is_not_added_to_a_whole_name():
    assert stored(slots.Name(), "Soy Ana Ruiz, de Sevilla", "es") == "Ana Ruiz"


@pytest.mark.parametrize(
    ("locale", "lead_in", "address"),
    [
        ("de", "", "Hauptstr. 5, 10115 Berlin"),
        ("de", "", "an der alten muhle 3a, 60311 frankfurt am main"),
        ("de", "ich wohne in der ", "goethestr 12 in mainz"),
        ("fr", "c'est le ", "8 place du 14 juillet"),
        ("fr", "j'habite au ", "5 bis avenue foch a lyon"),
        ("es", "vivo en la ", "calle sol 3, sevilla"),
    ],
)
def test_an_address_keeps_its_town(locale, lead_in, address):
    talk = talk_to(form_of(address=slots.String(), date=slots.Date()), locale=locale)
    assert say(talk, lead_in + address)["slots"] == {"address": address}


def test_what_follows_an_address_may_be_for_another_slot():
    form = form_of(address=slots.String(), date=slots.Date())
    assert checked(form, "calle sol 3, mañana", "es") == {"address": "calle sol 3", "date": "2027-03-11"}


@pytest.mark.parametrize(
    ("locale", "message"),
    [("en-US", "3 may 1980"), ("fr", "le 3 mai 1980"), ("de", "3 Mai 1980"), ("es", "3 de mayo de 1980")],
)
def test_a_date_is_no_street(locale, message):
    form = form_of(born=slots.Date(), address=slots.Address(country="US"))
    assert say(talk_to(form, locale=locale), message)["slots"]["born"] == "1980-05-03"


def test_a_plain_answer_that_the_weights_miss_is_checked():
    known = {name: value for name, value in BOOKED.items() if name != "location"}
    assert checked(Booking, "en la sala mayor", "es", known)["location"].endswith("sala mayor")


@pytest.mark.parametrize(
    ("slot", "locale", "message", "expected"),
    [
        *cases(slots.Time(), de={"7pm": "19:00"}, fr={"18 Uhr": "18:00"}),
        *cases(slots.Integer(), es={"four": 4}, fr={"four": 4}, de={"four": 4}),
        *cases(slots.Boolean(), es={"yes": True, "7": None}, de={"7": None}),
    ],
)
def test_a_word_or_two_in_another_language(slot, locale, message, expected):
    assert stored(slot, message, locale) == expected


@pytest.mark.parametrize(
    ("locale", "message", "act"),
    [
        ("en", "no lo se", "UNSURE"),
        ("en", "un instant", "WAIT"),
        ("es", "y eso para que", "WHY"),
        ("es", "perdon?", "REPEAT"),
        ("es", "no te lo voy a decir", "SKIP"),
        ("fr", "chais pas", "UNSURE"),
        ("fr", "pardon ?", "REPEAT"),
        ("de", "wie bitte?", "REPEAT"),
        ("de", "ka", "UNSURE"),
        ("de", "noch unklar", "UNSURE"),
    ],
)
def test_what_is_said_instead_of_an_answer(locale, message, act):
    assert heard(Booking, message, "name", locale=locale) == {act: None}


def test_one_word_does_not_undo_a_no():
    vaccinated = slots.Boolean(label="Vacunado")
    form = form_of(vacunado=vaccinated, peso=slots.Number())
    assert say(talk_to(form, locale="es"), "no", "vacunas")["slots"] == {"vacunado": False}


@pytest.mark.parametrize(("locale", "number"), [("fr-FR", "06 12 34 56 78"), ("es-ES", "612 345 678")])
def test_a_number_from_the_visitors_country_does_not_get_the_forms_country_code(locale, number):
    phone = slots.Phone(region="US")
    reply = answer(phone, number, locale=locale)
    assert reply["slots"] == {} and "+44" in reply["short_message"]
    assert stored(phone, "415 555 0132", locale) == "+14155550132"


def test_a_list_that_the_weights_miss_is_checked():
    form = form_of(allergies=slots.List(), email=slots.Email())
    assert checked(form, "aux arachides", "fr")["allergies"][0].endswith("arachides")


def test_a_form_in_german_is_answered_in_german_whatever_the_browser_says():
    form = form_of(Meta=type("Meta", (), {"language": "de"}), adresse=slots.String(), zimmer=slots.Integer())
    found = say(talk_to(form, locale="en-US"), "lindenstr. 4, 50674 koln", "drei")["slots"]
    assert found == {"adresse": "lindenstr. 4, 50674 koln", "zimmer": 3}
    for locale in ("en-US", "de"):
        assert checked(form, "I live at 4 High Street", locale).get("adresse") in (None, "4 High Street")
    assert say(talk_to(form, {"adresse": "Am Markt 3"}, locale="en-US"), "two")["slots"]["zimmer"] == 2
