"""One metaphor's trials. Each answer of a model is saved as it arrives, so that none is paid for twice."""

import hashlib
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cmig_studio.core.chat import Chat, Message, Reply
from cmig_studio.core.project import Id, Metaphor, new_id
from cmig_studio.core.reasoning import DESIGNER, Domains, Reasoning, Step
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.reasoning import baselines, steps
from cmig_studio.reasoning.base import Reasoner
from cmig_studio.reasoning.llm.reasoner import ModelReasoner
from cmig_studio.reasoning.registry import make_chat, make_reasoner
from cmig_studio.research.methods import Trial
from cmig_studio.research.plan import Arm, sentence_key
from cmig_studio.storage.annex import Annex
from cmig_studio.studio import edits
from cmig_studio.studio.document import Document
from cmig_studio.studio.lists import Entry
from cmig_studio.studio.thinking import check_drawable


class Notes(Struct):
    metaphor: Id
    # The whole analysis, by reasoner. The first gives every method its meaning.
    readings: dict[str, Reasoning] = {}
    # By "method reasoner".
    trials: dict[str, Trial] = {}
    # Why a trial failed when it was last tried.
    failures: dict[str, str] = {}
    # By a hash of the question.
    replies: dict[str, object] = {}


class Notebook:
    def __init__(self, document: Document, settings: Settings, entry: Entry) -> None:
        self.entry, self._document, self._settings = entry, document, settings
        self._annex = Annex(document.saver)
        self._name = f"trials-{_digest(replace(entry, text=sentence_key(entry.text)))}"
        self.notes = self._annex.read(self._name, Notes) or Notes(new_id())

    def save(self) -> None:
        self._annex.write(self._name, self.notes)

    @property
    def metaphor(self) -> Metaphor | None:
        try:
            return self._document.metaphor(self.notes.metaphor)
        except KeyError:
            return None

    def trial(self, arm: Arm) -> Trial | None:
        return self.notes.trials.get(_key(arm))

    def failure(self, arm: Arm) -> str:
        return self.notes.failures.get(_key(arm), "")

    def record_failure(self, arm: Arm, cause: str) -> None:
        self.notes.failures[_key(arm)] = cause
        self.save()

    def try_out(self, arm: Arm, lead: str, seed: int, task: Task) -> Trial:
        """The arm's trial, made now if need be. `lead` reads the metaphor if no reasoner has yet."""
        if (trial := self.trial(arm)) is None:
            trial = self.notes.trials[_key(arm)] = self._make(arm, lead, seed, task)
            self.notes.failures.pop(_key(arm), None)
            self.save()
        if self.metaphor is None:
            self._document.store(Metaphor(self.notes.metaphor, self._first_reading(lead, task)))
        return trial

    def _make(self, arm: Arm, lead: str, seed: int, task: Task) -> Trial:
        method, name, text = arm.method, arm.reasoner, self.entry.text
        first = self._first_reading(lead, task)
        bare = baselines.unreasoned(first)
        match method:
            case "vanilla":
                return Trial(bare, method, text)
            case "haicf":
                return Trial(bare, method, baselines.haicf_prompt(text, self._chat(name), task))
            case "vipe":
                return Trial(bare, method, baselines.vipe_prompt(text, seed, self._settings, task))
            case "literal" | "shallow":
                make = baselines.literal_negative if method == "literal" else baselines.shallow_negative
                shown, prompt = make(first)
                return Trial(shown, method, prompt)
            case "no-domains":
                return Trial(bare, method, _without_domains(first, self._reasoner(name), task))
        full = self.reading(name, task)
        if method == "no-synthesis":
            return Trial(bare, method, baselines.unconstrained_prompt(full, self._chat(name), task))
        strategy = "dominant" if method == "no-strategy" else full.strategy or "dominant"
        chips = {
            "no-attributes": (),
            "no-filter": tuple(replace(chip, kept=True) for chip in full.chips),
        }.get(method, full.chips)
        if chips != full.chips and full.attributes:
            changed = replace(full.attributes, value=chips)
            full = replace(full, attributes=changed, dominant=None, weakening=None, omission=None)
            reasoner = self._reasoner(name)
            full = steps.with_step(full, strategy, reasoner.prompt(full, strategy, task), reasoner.label)
        return Trial(full, strategy, full.prompt(strategy).text)

    def _first_reading(self, lead: str, task: Task) -> Reasoning:
        return next(iter(self.notes.readings.values()), None) or self.reading(lead, task)

    def reading(self, name: str, task: Task) -> Reasoning:
        """The reasoner's whole analysis, made now if need be."""
        if name not in self.notes.readings:
            entry, reasoner = self.entry, self._reasoner(name)
            given = Reasoning(text=entry.text)
            if not (entry.target and entry.source):
                given = steps.with_step(given, "domains", reasoner.domains(given, task), reasoner.label)
            if entry.target or entry.source:
                given = edits.set_domains(entry.target, entry.source).apply(given)
            check_drawable(given)
            # Scores compare only against one meaning.
            if first := next(iter(self.notes.readings.values()), None):
                author = first.meaning.author if first.meaning else DESIGNER
                given = steps.with_step(given, "meaning", first.meaning_text, author)
            elif entry.meaning:
                given = edits.set_meaning(entry.meaning).apply(given)
            self.notes.readings[name] = steps.bring_up_to_date(given, reasoner, task)
            self.save()
        return self.notes.readings[name]

    def _reasoner(self, name: str) -> Reasoner:
        return make_reasoner(name, self._settings) if name == "builtin" else ModelReasoner(self._chat(name))

    def _chat(self, name: str) -> Chat:
        return _Remembering(name, make_chat(name, self._settings), self)


class _Remembering:
    def __init__(self, name: str, chat: Chat, notebook: Notebook) -> None:
        self._name, self._chat, self._notebook = name, chat, notebook

    @property
    def label(self) -> str:
        return self._chat.label

    def ask(self, messages: Sequence[Message], reply: type[Reply], task: Task) -> Reply:
        replies = self._notebook.notes.replies
        question = _digest([self._name, messages, msgspec.json.schema(reply)])
        if question not in replies:
            replies[question] = msgspec.to_builtins(self._chat.ask(messages, reply, task))
            self._notebook.save()
        return msgspec.convert(replies[question], reply)


def _without_domains(first: Reasoning, reasoner: Reasoner, task: Task) -> str:
    """Every later step as usual, but never told which is the target and which the source."""
    given = Reasoning(first.text, Step(Domains(), ""), first.meaning)
    for name in ("attributes", "dependency", "interference"):
        given = steps.with_step(given, name, steps.ask(reasoner, given, name, task), reasoner.label)
    return reasoner.prompt(given, given.strategy or "dominant", task).text


def _key(arm: Arm) -> str:
    return " ".join(arm).strip()


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:24]
