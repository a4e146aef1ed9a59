import pytest
from flask import Flask
from flask_login import LoginManager, UserMixin, current_user, login_user
from flask_sqlalchemy import SQLAlchemy
from flask_wtf import CSRFProtect

from flask_intake import IntakeBlueprint, SetupError, slots
from tests.core.forms import form


@pytest.fixture
def db():
    return SQLAlchemy()


@pytest.fixture
def create_app(db):
    apps = []

    def create(intakes, prefix="/llm", tables=True, **config):
        app = Flask(__name__, template_folder=None)
        app.config.update(SQLALCHEMY_DATABASE_URI="sqlite://", SECRET_KEY="test", **config)
        db.init_app(app)
        apps.append(app)
        app.register_blueprint(intakes, url_prefix=prefix)
        if tables:
            with app.app_context():
                db.create_all()
        return app

    yield create
    for app in apps:
        with app.app_context():
            db.engine.dispose()


@pytest.fixture
def intakes(db):
    blueprint = IntakeBlueprint(db)
    blueprint.add(form(name=slots.Name(), submit=lambda self, values, context: context.actor_id))
    return blueprint


def test_one_blueprint_serves_several_apps_under_any_prefix(create_app, intakes):
    first = create_app(intakes, "/a/b", INTAKE_API_KEYS=["k"]).test_client()
    second = create_app(intakes, None).test_client()
    request = {"json": {"message": "Mina"}, "headers": {"Authorization": "Bearer k"}}
    assert first.post("/a/b/intakes/form/step", **request).json["slots"] == {"name": "Mina"}
    assert second.post("/intakes/form/step", **request).status_code == 401
    assert second.get("/intakes/form/schema").json["required"] == ["name"]


def test_beside_csrfprotect_and_flask_login(create_app, intakes):
    class User(UserMixin):
        id = 42

    intakes.identify(lambda: current_user)
    app = create_app(intakes)
    CSRFProtect(app)
    LoginManager(app).user_loader(lambda id: User())
    app.add_url_rule("/login", "login", lambda: str(login_user(User())), methods=["GET", "POST"])
    client = app.test_client()
    assert client.post("/login").status_code == 400  # the app's own routes are still protected
    thread = client.post("/llm/intakes/form/step", json={"message": "Mina"}).json["thread_id"]
    client.get("/login")
    confirm = {"thread_id": thread, "confirm": True}
    assert (
        client.post(
            "/llm/intakes/form/step", json=confirm, headers={"Origin": "https://x.example"}
        ).status_code
        == 403
    )
    assert client.post("/llm/intakes/form/step", json=confirm).json["execution_result"] == 42


def test_a_missing_table_says_so(create_app, intakes):
    response = create_app(intakes, tables=False).test_client().post("/llm/intakes/form/step", json={})
    assert response.status_code == 503
    assert "intake_threads is missing. Run `flask db migrate`" in response.json["message"]


def test_a_broken_identify_hook_is_logged_and_lets_nobody_in(create_app, intakes, caplog):
    intakes.identify(lambda: {"user": 1})
    response = create_app(intakes).test_client().post("/llm/intakes/form/step", json={})
    assert (response.status_code, response.json["error"]) == (500, "server_error")
    assert "identify hook must return" in caplog.text


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("INTAKE_API_KEYS", "one-key", "a list"),
        ("INTAKE_API_KEYS", [None], "none of them empty"),
        ("INTAKE_API_KEY", ["k"], "Did you mean INTAKE_API_KEYS"),
        ("INTAKE_ALLOWED_ORIGINS", ["example.com"], "https://example.com"),
        ("INTAKE_RATE_LIMIT", "lots", "600/minute"),
        ("INTAKE_RATE_LIMIT_STORAGE", "floppy://", "redis://"),
        ("INTAKE_SUBMIT_LEASE", 0, "above 0"),
        ("INTAKE_STORE_TRANSCRIPTS", "no", "True or False"),
        ("INTAKE_TIMEZONE", "Mars", "Europe/Oslo"),
        ("INTAKE_MODEL", "mystery", "INTAKE_MODEL"),
        ("INTAKE_WEBHOOKS", {"crm": {"url": "https://crm.example"}}, "whsec_"),
        ("INTAKE_WEBHOOKS", {"crm": {"url": "https://crm.example", "secret": "whsec_c2hvcnQ="}}, "24"),
        ("INTAKE_WEBHOOKS", {"crm": {"url": "https://crm.example", "secret": []}}, "24"),
    ],
)
def test_a_bad_setting_fails_at_start_up(create_app, intakes, name, value, fix):
    with pytest.raises(SetupError, match=fix):
        create_app(intakes, **{name: value})


def test_mistakes_in_wiring_name_the_fix(intakes):
    with pytest.raises(SetupError, match=r"IntakeBlueprint\(db\)"):
        IntakeBlueprint("intakes")
    with pytest.raises(SetupError, match="init_app"):
        Flask(__name__).register_blueprint(intakes)
    with pytest.raises(SetupError, match="no arguments"):
        intakes.identify(lambda request: None)
    with pytest.raises(SetupError, match="dotted name"):
        intakes.discover("no_such.package")


def test_discover_adds_what_a_package_defines(db, tmp_path, monkeypatch):
    (package := tmp_path / "shop_intakes" / "more").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package.parent / "__init__.py").write_text(
        "from flask_intake import Intake, slots\nclass Contact(Intake):\n    name = slots.Name()\n"
    )
    (package / "order.py").write_text(
        "from .. import Contact\nclass Order(Contact):\n    def submit(self, values, context): pass\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    intakes = IntakeBlueprint(db)
    intakes.discover("shop_intakes")
    assert [intake.__name__ for intake in intakes.registry] == ["Order"]


def test_the_commands_run_in_flasks_test_runner(create_app, intakes):
    listed = create_app(intakes).test_cli_runner().invoke(args=["intake", "list"])
    assert "POST /llm/intakes/form/step" in listed.output


def test_discover_refuses_a_module_that_is_half_imported(tmp_path, monkeypatch):
    (tmp_path / "circle").mkdir()
    (tmp_path / "circle/__init__.py").touch()
    (tmp_path / "circle/lead.py").write_text("import circle_app")
    (tmp_path / "circle_app.py").write_text(
        "import flask_intake, flask_sqlalchemy\n"
        "flask_intake.IntakeBlueprint(flask_sqlalchemy.SQLAlchemy()).discover('circle')"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SetupError, match=r"circle\.lead is still being imported"):
        __import__("circle.lead")
