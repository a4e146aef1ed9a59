import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.console.office import Office, read_csv

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def office(tmp_path, serve):
    office = Office(f"sqlite:///{tmp_path}/office.db")
    office.site = serve(office.app)
    office.console = f"{office.site}/llm/console/"
    yield office
    office.engine.dispose()


def threads(page):
    return page.get_by_role("list", name="Threads").get_by_role("link")


@pytest.mark.parametrize("width", [360, 1280])
def test_every_page_is_accessible_and_fits_the_screen(office, visit, width):
    office.one_of_each()
    office.step("abandoned", message="mina@")
    office.age("abandoned", days=2)
    office.submit("long", "t" * 100, name="Wolfeschlegelsteinhausenbergerdorff " * 2, notes="x" * 500)
    office.change("long", model_turns=1, tokens=1_234_567)
    page, complaints = visit(viewport={"width": width, "height": 800}), []
    page.on("console", lambda message: "Content Security" in message.text and complaints.append(message.text))

    def check(address):
        page.goto(address)
        assert complaints == []
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == width, address
        assert violations(page) == [], address
        complaints.clear()  # axe's own attempts to fetch the stylesheet

    for path in ("", "?q=nobody", "reports?range=7d"):
        check(office.console + path)
    for thread, path in (
        ("failed", "?done=failed"),
        ("long", ""),
        ("undelivered", ""),
        ("undelivered", "/delete"),
    ):
        check(office.site + office.url(thread) + path)
    office.intakes.hooks.staff = None
    check(office.console)


def test_staff_find_retry_export_and_delete_without_javascript(office, visit):
    office.submit("other")
    office.fail("submit", "a", name="Odile Marsh")
    page = visit(java_script_enabled=False)
    page.goto(office.console)
    page.get_by_role("searchbox", name="Search").fill("ODILE")
    page.keyboard.press("Enter")
    expect(threads(page)).to_have_text(["Odile Marsh"])
    threads(page).click()
    page.get_by_text("Correct answers first").click()
    page.get_by_label("Email").fill("odile@")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Email")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Email").fill("odile@example.com")
    page.get_by_role("button", name="Retry submit").click()
    expect(page.get_by_role("status")).to_have_text("It has been submitted.")

    page.get_by_role("link", name="Back to the inbox").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    [row] = read_csv(download.value.path().read_text(encoding="utf-8"))
    assert (row["email"], row["status"]) == ("odile@example.com", "submitted")

    threads(page).click()
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("status")).to_have_text("The thread has been deleted.")
    page.get_by_role("link", name="Clear").click()
    expect(threads(page)).to_have_text(["Mina Park"])


def test_another_tenants_thread_is_unreachable_by_address_search_or_export(office, page):
    office.submit("ours", "acme")
    office.submit("theirs", "globex", name="Odile Marsh")
    office.staff = {"tenant_id": "acme"}
    assert page.goto(office.site + office.url("theirs")).status == 404
    page.goto(office.console + "?q=odile&tenant_id=globex")
    expect(page.get_by_role("heading", name="No threads match")).to_be_visible()
    page.goto(office.console)
    expect(threads(page)).to_have_text(["Mina Park"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Export JSON Lines").click()
    assert re.findall(r'"thread_id": "(\w+)"', download.value.path().read_text()) == ["ours"]


def test_markup_stays_text(office, page):
    office.step(MARKUP, MARKUP, MARKUP, values={"notes": MARKUP})
    for address in (f"{office.console}?q={MARKUP}", office.site + office.url(MARKUP)):
        page.goto(address)
        expect(page.get_by_text(MARKUP, exact=True).first).to_be_visible()
        expect(page.locator("img")).to_have_count(0)
