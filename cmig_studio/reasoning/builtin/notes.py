"""Tells the designer how the lexicon read each domain."""

from cmig_studio.core.i18n import tr
from cmig_studio.lexicon.english import head_of
from cmig_studio.reasoning.builtin.pair import pair_in


def _is_same(name: str, concept: str) -> bool:
    """A modifier or a space makes no other word."""
    return head_of(name) == head_of(concept) or name == concept.replace(" ", "")


def domain_notes(target: str, source: str, text: str = "") -> list[str]:
    """A line for each domain that has no entry of its own name. `text` tells a verb from a noun."""
    unknown_target = tr("“{word}” is not in the lexicon, so it is pictured by its name alone.")
    unknown_source = tr("“{word}” is not in the lexicon. Add a few attributes to say what it is like.")
    fallbacks = {
        "base form": tr("“{word}” is read as its base form, “{concept}”."),
        "synonym": tr("“{word}” is read as its synonym “{concept}”."),
        "nearest": tr("“{word}” is not in the lexicon. The nearest concept, “{concept}”, stands in for it."),
    }
    notes = []
    pair = pair_in(text, target, source)
    for found, unknown in ((pair.target, unknown_target), (pair.source, unknown_source)):
        if found.concept is None:
            notes += [unknown.format(word=found.name)] if found.name else []
        elif found.how in fallbacks and not _is_same(found.name, found.concept.name):
            notes.append(fallbacks[found.how].format(word=found.name, concept=found.concept.name))
    return notes
