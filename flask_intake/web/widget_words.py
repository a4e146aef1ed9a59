"""The words that the widget says itself."""

from __future__ import annotations

from typing import Any

from ..wording import Words


def widget_wording(words: Words) -> dict[str, Any]:
    """What a widget needs in order to speak the visitor's language. It fills in the placeholders itself."""
    return {
        "locale": language_tag(words),
        "direction": words.locale.text_direction,
        "words": {
            "add": words("Add {label}"),
            "another": words("Start another"),
            "answers": words("Your answers so far"),
            "cancel": words("Cancel"),
            "chat": words("Chat"),
            "close": words("Close"),
            "confirm": words("Confirm"),
            "conversation": words("Conversation"),
            "continue": words("Continue"),
            "done": words("Done"),
            "edit": words("Edit {label}"),
            "hidden": words("Hidden as you type"),
            "intro": words("Answer in your own words, one thing at a time or all at once."),
            "lose": words("Start over, and clear this conversation?"),
            "message": words("Message"),
            "more": words("Scroll down to confirm"),
            "moved": words(
                "That conversation has moved to another browser, or you have signed out. This is a new one."
            ),
            "placeholder": words("Type here…"),
            "progress": words("{done} of {total}"),
            "reconnecting": words("Reconnecting…"),
            "remove": words("Remove"),
            "restart": words("Start over"),
            "resume": words("This was begun before you signed in. Go on with those answers?"),
            "retry": words("Try again"),
            "save": words("Save"),
            "send": words("Send"),
            "sent": words("Sent"),
            "skip": words("Skip"),
            "summary": words("Summary"),
            "too_long": words("That's too long to send. Please shorten it."),
            "unavailable": words("This chat isn't available right now."),
            "unsent": words("That didn't get through."),
            "you": words("You:"),
        },
    }


def language_tag(words: Words) -> str:
    return str(words.locale).replace("_", "-")
