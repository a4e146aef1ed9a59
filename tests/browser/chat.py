"""Using the widget as a person does: by the names of its controls."""

from playwright.sync_api import expect

expect.set_options(timeout=15_000)  # a busy machine is no failure

MINA = {"name": "Mina Park", "email": "mina@example.com"}
BOTH = "name: Mina Park email: mina@example.com"

# Notes the widget's events, so that a test can wait for a reply to be drawn.
_LISTEN = """
window.events = [];
for (const name of ["step", "submitted", "error"])
  addEventListener(`intake:${name}`, (event) => events.push({ name, detail: event.detail }));
"""


class Chat:
    def __init__(self, page, url=None, selector="intake-chat"):
        self.page, self.element = page, page.locator(selector)
        self.box = self.element.get_by_label("Message", exact=True)
        self.said = self.element.locator(".bubble.visitor")
        self.replies = self.element.locator(".bubble.assistant")
        self.card = self.element.get_by_role("group", name="Summary")
        self.receipt = self.element.locator(".receipt")
        self.notice = self.element.get_by_role("status")
        if url:
            page.add_init_script(_LISTEN)
            page.goto(url)
            self.wait_for_event(0)

    def events(self, name):
        return [event["detail"] for event in self.page.evaluate("events") if event["name"] == name]

    def wait_for_event(self, seen):
        self.page.evaluate(
            """(seen) => new Promise((done, fail) => {
                setInterval(() => events.length > seen && done(), 5);
                setTimeout(() => fail(new Error("The widget drew no reply.")), 15000);
            })""",
            seen,
        )

    def then_wait(self, action):
        seen = self.page.evaluate("events.length")
        action()
        self.wait_for_event(seen)

    def type(self, message):
        self.box.fill(message)
        self.box.press("Enter")

    def say(self, *messages):
        for message in messages:
            self.then_wait(lambda message=message: self.type(message))

    def button(self, name):
        return self.element.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.then_wait(self.button(name).click)

    def field(self, label):
        return self.element.get_by_label(label, exact=True)

    def reload(self):
        self.page.reload()
        self.wait_for_event(0)
