"""The prompts that CMIG is compared with, and the negatives of a data set."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from cmig_studio.core.chat import Chat
from cmig_studio.core.errors import ServiceError
from cmig_studio.core.files import encodable
from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Domains, Reasoning
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.lexicon.english import capitalised
from cmig_studio.reasoning.builtin.pair import pair_of
from cmig_studio.reasoning.llm.answers import Line
from cmig_studio.reasoning.llm.instructions import conversation, one_line

MAX_PROMPT_LENGTH = 2000
# A bound only so that a small model ends its answer.
_Paragraph = Annotated[str, Meta(extra_json_schema={"pattern": r'^[A-Za-z][^\x00-\x1f"\\]{0,700}$'})]


class Elaboration(Struct):
    objects: Line
    meaning: Line
    elaboration: Line


class FreePrompt(Struct):
    prompt: _Paragraph


def unreasoned(reasoning: Reasoning) -> Reasoning:
    """What a baseline keeps: the meaning that it is scored against, and the domains that a sketch needs."""
    return Reasoning(reasoning.text, reasoning.domains, reasoning.meaning, pictograms=reasoning.pictograms)


def haicf_prompt(text: str, chat: Chat, task: Task) -> str:
    """The objects and the meaning are asked for only as steps towards the elaboration."""
    answer = chat.ask(conversation("haicf", facts={"Metaphor": text}), Elaboration, task)
    return _usable(answer.elaboration, chat.label)


def vipe_prompt(text: str, seed: int, settings: Settings, task: Task) -> str:
    from cmig_studio.local.jobs import Elaborate
    from cmig_studio.local.models import LocalModels

    models = LocalModels(settings)
    return _usable(models.run("vipe", Elaborate(*models.place("vipe"), encodable(text), seed), task), "ViPE")


def unconstrained_prompt(given: Reasoning, chat: Chat, task: Task) -> str:
    """From the whole analysis, with none of the rules that CMIG's prompts follow."""
    facts = {
        "Metaphor": given.text,
        "Target": given.target,
        "Source": given.source,
        "Meaning": given.meaning_text,
        "Kept attributes": ", ".join(given.kept),
        "Removed attributes": ", ".join(given.removed),
        "Strategy": f"source {given.strategy}",
    }
    return _usable(chat.ask(conversation("unconstrained", facts=facts), FreePrompt, task).prompt, chat.label)


def literal_negative(given: Reasoning) -> tuple[Reasoning, str]:
    """The surface reading: the source as itself. Its reasoning has only the source, so a sketch does too."""
    alone = given.domains and replace(given.domains, value=Domains(target=given.source))
    prompt = (
        f"A plain, realistic picture of {pair_of(given).source.mention}, "
        "just as in everyday life, in the usual surroundings and in even daylight."
    )
    return replace(unreasoned(given), domains=alone), prompt


def shallow_negative(given: Reasoning) -> tuple[Reasoning, str]:
    """Both domains, with nothing carried from one to the other."""
    pair = pair_of(given)
    prompt = (
        f"{capitalised(pair.target.mention)} on the left and {pair.source.mention} on the right, "
        "each ordinary and well apart, on a plain background in even light."
    )
    return unreasoned(given), prompt


def _usable(prompt: str, model: str) -> str:
    if words := one_line(prompt)[:MAX_PROMPT_LENGTH]:
        return words
    message = tr("{model} wrote no prompt. Try again, or choose another model.")
    raise ServiceError("garbled", message.format(model=model))
