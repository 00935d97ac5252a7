"""What the lexicon and the parser know. A small model leans on it; a large one may overrule it."""

from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.strategy import Strategy
from cmig_studio.lexicon.english import says
from cmig_studio.lexicon.entries import REALM_OF_KIND, Concept
from cmig_studio.lexicon.lookup import REALM_NAMES, lexicon
from cmig_studio.reasoning.builtin.parsing.parse import figures
from cmig_studio.reasoning.checks import unwanted_words

Notes = dict[str, str]


def on_domains(text: str) -> Notes:
    found = figures(text)
    return {"Parser's guess": f"{found[0].target} as {found[0].source}" if found else "none"}


def on_meaning(given: Reasoning) -> Notes:
    source = _entry(given.source)
    return {"The source suggests": source.gist} if source else {}


def on_attributes(given: Reasoning) -> Notes:
    source, target = _entry(given.source), _entry(given.target)
    typical = list(source.typical) if source else []
    unlikely = [name for name in typical if target and lexicon().objection(name, target)]
    return {"The source is often": ", ".join(typical), "Unlikely for the target": ", ".join(unlikely)}


def on_tests(given: Reasoning) -> Notes:
    kind = lexicon().kind(given.target)
    return {"The target is": REALM_NAMES[REALM_OF_KIND[kind]]} if kind else {}


def on_looks(given: Reasoning, strategy: Strategy) -> Notes:
    source, target = _entry(given.source), _entry(given.target)
    notes = {}
    if source and strategy == "dominant":
        notes["The source looks like"] = f"{source.figure}, {source.material}"
    if source and strategy == "weakening":
        notes["A trace of the source"] = source.traces[given.take % len(source.traces)]
    if target:
        notes["The target looks like"] = target.subject
    unwanted = unwanted_words(given, strategy)
    return {title: note for title, note in notes.items() if not any(says(note, word) for word in unwanted)}


def _entry(name: str) -> Concept | None:
    """A model knows a word better than the lexicon's nearest entry does."""
    found = lexicon().resolve(name)
    return found.concept if found and found.how != "nearest" else None
