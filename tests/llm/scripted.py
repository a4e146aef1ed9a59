"""Models of an app's own, for tests that are not about HTTP."""

import copy
import json


class Scripted:
    """Plays its replies in order, repeats the last, and remembers its prompts."""

    def __init__(self, *replies):
        self.replies, self.prompts = list(replies), []

    def invoke(self, messages):
        self.prompts.append(copy.deepcopy(messages))
        return self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]


class ScriptedWithTools(Scripted):
    def invoke(self, messages, tools):
        self.tools = tools
        return super().invoke(messages)


def use(name, arguments):
    return {"tool_calls": [{"id": "1", "name": name, "arguments": arguments}]}


def found(*triples):
    """An extraction's reply, from (slot, value, quote)."""
    entries = [dict(zip(("slot", "value", "quote"), triple, strict=True)) for triple in triples]
    return json.dumps({"values": entries})
