"""One joint choice among the scored candidates: words serve one slot, and any slot may get nothing."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ..errors import Invalid
from .candidates import Candidate
from .fields import Field
from .meaning import values_of
from .scoring import contests_for
from .scoring.clues import Clues
from .scoring.contest import Contest, Guess, Scorer, scorer_for, weigh
from .scoring.trust import right_or_not
from .scoring.worded import next_item
from .utterance import Utterance

FAINT = 0.003  # a guess below this takes no part in the choice
WORTH_A_LOOK = 0.15
MOST_ITEMS = 30  # in a list that is picked out of a sentence


@dataclass
class Pick:
    """What a slot has won: one candidate, a list's items, or alternatives such as "6 or 7"."""

    field: Field
    candidates: list[Candidate]
    probability: float


class Assignment:
    def __init__(self, said: Utterance, scorer: Scorer | None = None) -> None:
        self.said, self.clues = said, Clues(said, scorer or scorer_for(said.language.weights))
        self.contests = contests_for(self.clues)
        for contest in self.contests:
            weigh(contest.guesses)
            certain = [each for each in contest.guesses if self._is_certain(contest.field, each.candidate)]
            if certain:
                for guess in contest.guesses:
                    guess.probability = 1 / len(certain) if guess in certain else 0
        self._share_words()
        self.winners: dict[Contest, Pick] = {}
        self.claimed: dict[int, Field] = {}
        self._choose_winners()

    def _choose_winners(self) -> None:
        """The likeliest goes first, and takes its words from the rest."""
        best = [(pick, contest) for contest in self.contests if (pick := self._best(contest))]
        for pick, contest in sorted(best, key=lambda pair: -pair[0].probability):
            if all(self.claimed.get(at, pick.field) is pick.field for at in _words(pick.candidates[0])):
                if pick.field.many and pick.candidates[0].kind == "words":
                    self._add_items(pick, contest)
                self.winners[contest] = pick
                self.claimed |= {at: pick.field for each in pick.candidates for at in _words(each)}
        for pick in self.winners.values():
            if (
                pick.field is self.said.asked
                and pick.field.slot.kind == "string"
                and not pick.field.is_person
            ):
                self._extend(pick)

    def _extend(self, pick: Pick) -> None:
        """A name goes on to the end of a short answer, if no other slot wants the rest: "Stoke on Trent"."""
        message, span = self.said.message, pick.candidates[0].span
        rest = range(span.stop, message.core.stop)
        named = all(message.is_capital(at) or message.is_in("bridges", at) for at in rest)
        if rest and named and message.is_capital(rest[-1]) and self.claimed.keys().isdisjoint(rest):
            pick.candidates[0] = pick.candidates[0]._replace(span=range(span.start, rest.stop))

    def picks(self) -> list[Pick]:
        """The winners, each with the probability that it is right."""
        picks = []
        for contest, pick in self.winners.items():
            verdicts = right_or_not(self.clues, contest, pick.candidates[0], pick.probability, self.claimed)
            weigh(verdicts)
            trust = min(verdicts[1].probability, 0.49 if self._is_doubted(pick) else 1)
            picks.append(Pick(pick.field, pick.candidates, max(self._least_trust(pick), trust)))
        return picks

    def _least_trust(self, pick: Pick) -> float:
        """Below this, the second look can't bring it."""
        least = pick.probability if pick.field is self.said.asked and pick.field.kind == "text" else 0
        if pick.probability > 0.9 and self._is_certain(pick.field, pick.candidates[0]):
            return max(least, 0.98)
        return 0.9 if self._is_bare_answer(pick) else least

    def _is_doubted(self, pick: Pick) -> bool:
        """What the first look doubted is at most checked, unless it is one of many plain values."""
        among_many = len(self.winners) > 2 and not pick.candidates[0].loose
        return not among_many and pick.probability < (0.7 if pick.candidates[0].kind == "words" else 0.48)

    @property
    def leftover(self) -> float:
        """How many values are likely to have been missed."""
        return sum(1 - each.guesses[0].probability for each in self.contests if each not in self.winners)

    def _is_certain(self, field: Field, candidate: Candidate) -> bool:
        """Whatever the scores: a long answer for long text, a labelled day or time, a slot's own code."""
        said, message = self.said, self.said.message
        if candidate.kind == "text":
            return field is said.asked and (len(message.all) > 30 or "\n" in message.text)
        if candidate.kind in ("date", "time"):
            return len(self.clues.alike(field)) > 1 and self._is_labelled(field, candidate)
        return candidate.kind == "code" and not candidate.loose and said.is_open(field) and not said.corrects

    def _is_labelled(self, field: Field, candidate: Candidate) -> bool:
        """Whether its clause is the slot's name and then the value: "..., and the return is on the 15th"."""
        said, message, span = self.said, self.said.message, candidate.span
        clause = message.clause(span.start)
        lead = message.trim(range(clause.start, span.start), "articles", "leads_to_value")
        alone = lead and span.stop >= min(clause.stop, message.core.stop) and "?" not in message.keys
        return bool(alone) and not candidate.rejected and said.called(lead) == [field]

    def _is_bare_answer(self, pick: Pick) -> bool:
        """Whether a few telling words are all of the message, and look like nothing but the answer."""
        message, (first, *more) = self.said.message, pick.candidates
        bare = first.span == message.core and not any(map(message.is_glue, first.span))
        plausible = pick.probability > (0.2 if message.text.istitle() else 0.33) and len(self.winners) == 1
        asked = pick.field is self.said.asked and pick.field.kind == "string" and not pick.field.about("code")
        return bare and plausible and asked and first.kind == "words" and not more and len(first.span) < 5

    def _share_words(self) -> None:
        """Each guess loses the chance that another slot has its words."""
        likely = {each: [g for g in each.guesses if g.probability > FAINT] for each in self.contests}
        wanted: dict[int, dict[Field, float]] = defaultdict(lambda: defaultdict(float))
        for contest, guesses in likely.items():
            for guess in guesses:
                for at in _words(guess.candidate):
                    wanted[at][contest.field] += guess.probability
        for contest, guesses in likely.items():
            lost = 0.0
            for guess in guesses:
                claims = (claim for at in _words(guess.candidate) for claim in wanted[at].items())
                rival = max((chance for field, chance in claims if field is not contest.field), default=0)
                loss = guess.probability * min(rival, 0.995)
                guess.probability -= loss
                lost += loss
            for guess in contest.guesses:
                guess.probability /= 1 - lost

    def _best(self, contest: Contest) -> Pick | None:
        """The likeliest value, with the probability of every guess that comes to the same."""
        guesses = [guess for guess in contest.guesses if guess.candidate.span and guess.probability > FAINT]
        if sum(guess.probability for guess in guesses) < WORTH_A_LOOK:
            return None
        totals: dict[Any, Guess] = {}
        for guess in sorted(guesses, key=lambda guess: -guess.probability):
            key = self._value(contest.field, guess.candidate)
            totals.setdefault(key, Guess(guess.candidate, 0)).probability += guess.probability
        top, *rest = sorted(totals.values(), key=lambda guess: -guess.probability)
        tied = (each for each in rest[:1] if each.probability > max(top.probability * 0.6, 0.25))
        others, best = [each for each in tied if each.candidate.kind == "option"], top.candidate
        if best.group is not None and not contest.field.many and not (best.side and contest.field.side):
            others = [g for g in contest.guesses if g.candidate.group == best.group and g.candidate != best]
        chosen = [top, *others]
        probability = sum(each.probability for each in chosen)
        return Pick(contest.field, [each.candidate for each in chosen], probability)

    def _value(self, field: Field, candidate: Candidate) -> Any:
        if candidate.kind == "words":  # with or without "the"
            has_article = self.said.message.is_in("articles", candidate.span.start)
            return candidate.span[1:] if has_article else candidate.span
        try:
            return tuple(values_of(self.said, field, candidate))
        except Invalid:
            return candidate.span

    def _add_items(self, pick: Pick, contest: Contest) -> None:
        for _ in range(MOST_ITEMS):
            step = next_item(self.clues, contest, pick.candidates[-1])
            weigh(step.guesses)
            item, nothing = self._best(step), step.guesses[0].probability
            if not item or item.probability < nothing:
                pick.probability *= nothing
                return
            # Plain words between two items are an item too.
            gap = range(pick.candidates[-1].span.stop, item.candidates[0].span.start)
            parts = self.said.message.split(gap, self.said.language.words["joints"])
            skipped = (part for part in parts if part.start > gap.start and part.stop < gap.stop)
            plain = (part for part in skipped if not any(map(self.said.message.is_glue, part)))
            pick.candidates += [*(Candidate("words", part) for part in plain), *item.candidates]
            pick.probability *= item.probability
        pick.probability = 0


def _words(candidate: Candidate) -> range:
    """The tokens that it needs for itself. A story, a yes and a likeness of meaning share theirs."""
    shares = candidate.kind in ("text", "boolean") or candidate.is_hint
    return range(0) if shares else candidate.span
