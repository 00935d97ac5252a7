"""What is wrong with a prompt, whoever wrote it."""

from cmig_studio.core.i18n import tr
from cmig_studio.core.reasoning import Prompt, Reasoning
from cmig_studio.core.strategy import PROMPT_WORDS, Strategy
from cmig_studio.lexicon.english import head_of, says


def unwanted_words(given: Reasoning, strategy: Strategy) -> list[str]:
    """The removed attributes and, under omission, the source; but not a word that the prompt needs too."""
    words = [*given.removed, *([head_of(given.source)] if strategy == "omission" else [])]
    needed = [given.target, *given.kept, *([] if strategy == "omission" else [given.source])]
    return [word for word in words if not any(says(name, word) for name in needed)]


def shows(prompt: Prompt, attribute: str) -> bool:
    phrases = [
        phrase.text for phrase in prompt.phrases if phrase.attribute.casefold() == attribute.casefold()
    ]
    text = prompt.text.casefold()
    return says(text, attribute) or any(phrase.strip() and phrase.casefold() in text for phrase in phrases)


def prompt_faults(prompt: Prompt, given: Reasoning, strategy: Strategy) -> list[str]:
    """One plain sentence for each rule of the method that the prompt breaks."""
    faults = []
    count = len(prompt.text.split())
    if count not in PROMPT_WORDS:
        message = tr("The word count is {count}; aim for {least} to {most}.")
        faults.append(message.format(count=count, least=PROMPT_WORDS[0], most=PROMPT_WORDS[-1]))
    faults += [
        tr("“{name}” is kept, but nothing shows it.").format(name=name)
        for name in given.kept
        if not shows(prompt, name)
    ]
    for word in unwanted_words(given, strategy):
        if says(prompt.text, word):
            removed = tr("“{name}” is removed, but the prompt names it.")
            source = tr("This treatment leaves the source out, but the prompt names “{name}”.")
            faults.append((removed if word in given.removed else source).format(name=word))
    # A bare phrase such as “a broken heart” is also a fair description of a picture.
    is_sentence = len(given.text.split()) > 4 or any(says(given.text, verb) for verb in ("is", "are"))
    if is_sentence and says(prompt.text, given.text):
        faults.append(tr("The prompt quotes the metaphor; describe what is seen instead."))
    return faults
