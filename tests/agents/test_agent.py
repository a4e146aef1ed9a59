import io
from contextlib import suppress

import pytest

from flask_intake.agents import Agent, Engine, Session, TextReAct, tool
from flask_intake.tracing import LiveTree
from tests.llm.scripted import Scripted, ScriptedWithTools, use
from tests.llm.server import fail, say


class WeatherAgent(Agent):
    asked = ()

    @tool("Get current weather for a location")
    def weather(self, location: str) -> str:
        self.asked += (location,)
        return f"It is 17 degrees and foggy in {location}."


def kinds(agent):
    return [span.kind for span in agent.session.spans]


def test_the_weather_round_trip(provider):
    calls = [("weather", {"location": "Tokyo"}), ("weather", {"location": "Oslo"})]
    provider.play(say(calls=calls), say("Foggy in both."))
    agent = WeatherAgent("You are a weather assistant", model=provider.llm())
    assert agent.run("What's it like in Tokyo and Oslo?") == agent.session.result == "Foggy in both."
    assert "foggy in Oslo" in str(provider.requests[1])
    assert kinds(agent) == ["input", "model", "tool", "tool", "model", "answer"]
    assert (agent.session.input_tokens, agent.session.output_tokens) == (22, 14)
    assert sorted(agent.session.spans, key=lambda span: span.start) == agent.session.spans


def test_the_round_trip_in_plain_text(provider):
    provider.play(say('Action: weather\nArguments: {"location": "Tokyo"}'), say("Answer: Foggy."))
    agent = WeatherAgent("You are a weather assistant", model=provider.llm(), engine=TextReAct)
    assert (agent.run("Tokyo?"), agent.asked) == ("Foggy.", ("Tokyo",))
    assert "tools" not in provider.requests[0]


@pytest.mark.llm
def test_the_round_trip_with_a_real_model(llama):
    agent = WeatherAgent("You are a weather assistant", model=llama, verbose=True)
    assert "17" in agent.run("What is the weather in Tokyo?")
    assert agent.asked == ("Tokyo",)


@pytest.mark.parametrize("provider", ["gpt-6-luna"], indirect=True)
def test_a_failing_model_gives_an_error_answer(provider):
    provider.play(fail(401))
    agent = Agent("Help", model="gpt-6-luna")
    assert "check the API key" in agent.run("Hi")
    assert [span.status for span in agent.session.spans] == ["ok", "error", "error"]


@pytest.mark.parametrize(
    "action",
    [
        'Thought: I should look.\nAction: weather\nArguments: {"location": "Tokyo"}',
        '**Action:** `weather`\n**Arguments:**\n```json\n{"location": "Tokyo"}\n```',
        'action: weather({"location": "Tokyo"})\nObservation: Imagined sun.\nAnswer: Sunny.',
    ],
)
def test_a_model_without_tool_calls_gets_the_text_engine(action):
    model = Scripted(action, "Thought: Done.\n**Final Answer:** Foggy.\nAction: take a coat")
    assert WeatherAgent("Help", model).run("Tokyo?") == "Foggy.\nAction: take a coat"
    assert model.prompts[1][-1]["content"] == "Observation: It is 17 degrees and foggy in Tokyo."
    assert "Imagined" not in str(model.prompts[1])


@pytest.mark.parametrize(
    "model",
    [ScriptedWithTools(use("weather", {"location": "Oslo"})), Scripted("Action: weather\nArguments: {}")],
)
def test_a_model_that_loops_for_ever_is_stopped(model):
    agent = WeatherAgent("Help", model, max_iterations=3)
    assert agent.run("Oslo?") == "No answer within the limit of 3 iterations."
    assert (len(model.prompts), agent.session.spans[-1].status) == (3, "error")


class DraftThenEdit(Engine):
    def reason(self, task):
        with self.span("draft", "first pass"):
            draft = self.call_model(task + self.call_tool("weather", {"location": "Oslo"})).content
        return self.call_model(f"Shorten: {draft}", schema={"type": "object"}).data["short"]


def test_a_custom_engine_with_a_live_tree(capsys):
    model = Scripted("Rather \x1b[2Jfoggy\ntoday.", '{"short": "Fog."}')
    agent = WeatherAgent("Help", model, engine=DraftThenEdit, verbose=True)
    assert agent.run("Oslo?") == "Fog."
    assert kinds(agent) == ["input", "draft", "tool", "model", "model", "answer"]
    tree = capsys.readouterr().out
    assert [line.split(" [")[0] for line in tree.splitlines()] == [
        "✔ input",
        "├─ … draft first pass",
        "│  ├─ ✔ tool weather",
        "│  ├─ ✔ model Scripted",
        "├─ ✔ draft first pass",
        "├─ ✔ model Scripted",
        "✔ answer",
    ]
    assert "\x1b" not in tree
    assert (agent.replay(agent.session), len(model.prompts)) == ("Fog.", 2)


def test_a_terminal_shows_the_running_span_then_overwrites_it():
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    with Session(watch=LiveTree(terminal)).span("tool", "weather"):
        assert terminal.getvalue() == "\r\x1b[K├─ … tool weather [0.00s]"
    assert "\r\x1b[K├─ ✔ tool weather" in terminal.getvalue()


@pytest.mark.parametrize("step", [lambda e: e.call_model("Again"), lambda e: e.call_tool("nothing", {})])
def test_an_engine_cannot_skip_the_limit(step):
    class Stubborn(Engine):
        def reason(self, task):
            while True:
                with suppress(Exception):
                    step(self)

    assert "limit of 2" in Agent("Help", Scripted("Hm."), engine=Stubborn, max_iterations=2).run("Go")


def test_a_saved_session_replays_with_no_model_or_tool(tmp_path, capsys):
    agent = WeatherAgent("Help", ScriptedWithTools(use("weather", {"location": "Tromsø"}), "Foggy."))
    agent.run("Tromsø?")
    agent.session.save(tmp_path / "run.json")
    saved = Session.load(tmp_path / "run.json")
    assert saved == agent.session
    assert saved.replay() == "Foggy."
    assert "foggy in Tromsø" in capsys.readouterr().out

    model = ScriptedWithTools("Never said.")
    again = WeatherAgent("Help", model)
    assert (again.replay(saved), model.prompts, again.asked) == ("Foggy.", [], ())
    assert [span.output for span in again.session.spans] == [span.output for span in saved.spans]
    assert (
        WeatherAgent("Help", model, engine=DraftThenEdit).replay(saved) == "The run has left the recording."
    )


def test_memory_stays_bounded():
    agent = Agent("Help", Scripted("Hi."), max_sessions=3)
    assert agent.session is None
    for number in range(10):
        agent.run(f"Task {number}")
    assert [session.spans[0].input for session in agent.sessions] == ["Task 7", "Task 8", "Task 9"]


def test_an_empty_task_or_no_model_is_refused():
    with pytest.raises(ValueError, match="empty"):
        Agent("Help", Scripted("Hi.")).run(" ")
    with pytest.raises(TypeError, match="A model is"):
        Agent("Help")
