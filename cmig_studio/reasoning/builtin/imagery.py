"""The phrases that picture a pair of domains, fitted to the designer's own words."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from cmig_studio.lexicon.dictionary import sense, senses
from cmig_studio.lexicon.english import DETERMINERS, head_of, indefinite, is_plural, mention, says, word_set
from cmig_studio.lexicon.entries import Property
from cmig_studio.reasoning.builtin.pair import Domain, Pair, gerund
from cmig_studio.reasoning.builtin.parsing.sentence import PARTITIVES, Sentence, Span
from cmig_studio.reasoning.builtin.repertoire import staging

Item = TypeVar("Item")
# For an abstraction that has no emblem of its own.
STAND_INS = {
    "person": "a lone figure", "people": "a small group of people", "place": "an open landscape",
    "object": "a single sculptural form",
}  # fmt: skip
SAME_AS_PARTICIPLE = ("split", "cut", "set", "shut", "spread", "cast")
GATHERINGS = word_set("row line pair stack heap pile cluster mass")
AS_HER = {"man": "woman", "boy": "girl", "schoolboy": "schoolgirl"}
AS_HIM = {hers: his for his, hers in AS_HER.items()}
ANYONE = word_set("man woman person people brother sister friend husband wife son daughter")
FRAME = "we see "


def rotated(items: Sequence[Item], steps: int) -> list[Item]:
    start = steps % len(items) if items else 0
    return [*items[start:], *items[:start]]


def with_articles(text: str) -> str:
    """Makes each "a" or "an" agree with the word that now follows it."""
    return re.sub(r"\ban? (\S+)", lambda found: indefinite(found[1]), text)


def noun_phrase(phrase: str) -> Sentence:
    """The phrase as the object of a sentence, so that the tagger doesn't look for a verb in it."""
    return Sentence(FRAME + phrase)


class Censor:
    """Keeps the words that a prompt must not name out of its phrases."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words

    def allows(self, text: str) -> bool:
        return not any(says(text, word) for word in self._words)

    def cleaned(self, phrase: str) -> str | None:
        """The phrase, less any banned adjective; None if it can't do without a banned word."""
        if self.allows(phrase):
            return phrase
        sentence = noun_phrase(phrase)
        phrase = sentence.text
        for at in reversed(sentence.where("A")):
            word, start, before = sentence.words[at], sentence.tokens[at].start, sentence.tag(at - 1)
            # "A wet street" survives the loss of its adjective; "one wet cheek" and "in dusty light" don't.
            is_spare = before in "DA" or start == len(FRAME)
            if is_spare and sentence.tag(at + 1) in "ANS" and word.isalpha() and not self.allows(word):
                phrase = f"{phrase[:start]} {phrase[sentence.tokens[at].end :]}"
        phrase = phrase.removeprefix(FRAME)
        phrase = with_articles(" ".join(phrase.split()))
        return phrase if self.allows(phrase) else None

    def usable(self, phrases: Iterable[str]) -> list[str]:
        return [cleaned for phrase in phrases if (cleaned := self.cleaned(phrase))]


def _in_own_words(phrase: str, domain: Domain) -> str:
    """The lexicon's phrase for a concept, made to picture the very thing that the designer named."""
    concept = domain.concept
    is_same = domain.how in ("exact", "base form") and not domain.modifiers
    if concept is None or is_same or concept.literal_for or domain.is_verb or says(phrase, domain.name):
        return phrase
    own = re.compile(rf"\b{re.escape(concept.name)}\b(?!['-])")
    if not own.search(phrase):
        is_itself = domain.how == "base form" or domain.name == concept.name.replace(" ", "")
        return phrase if domain.is_abstract or is_itself else domain.mention
    if is_plural(domain.name) and not domain.modifiers and domain.how == "synonym":
        return phrase
    if domain.modifiers or domain.how == "nearest" or (concept.form == "people" and not domain.is_abstract):
        return phrase if domain.is_abstract else domain.mention
    # A laptop is a computer, but no "desktop computer".
    before = own.split(phrase)[0].split()[-1:]
    if before and sense(before[0], "n") and not (sense(before[0], "a") or before[0] in DETERMINERS):
        phrase = phrase.replace(f"{before[0]} {concept.name}", concept.name, 1)
    return with_articles(own.sub(lambda _: domain.name, phrase, count=1))


def subject_of(target: Domain, censor: Censor, unlike: str = "") -> str:
    """`unlike` is the source, which a subject can't be turned into if it is one already."""
    own = [_in_own_words(target.concept.subject, target)] if target.concept else []
    if target.concept and target.is_abstract:
        own = sorted([*own, target.concept.figure], key=lambda phrase: says(phrase, unlike))
    stand_ins = [STAND_INS.get(target.form, ""), STAND_INS["object"]] if target.is_abstract else []
    return next(iter(censor.usable([*own, *stand_ins])), target.mention)


def in_owners_image(subject: str, pair: Pair) -> str:
    """The person who stands for "her temper" is a woman, whoever the entry pictures."""
    figure = pair.figure
    if figure is None or not pair.target.is_abstract or figure.target != pair.target.name:
        return subject
    owner = (figure.doer or figure.target_text or "").lower().partition(" ")[0]
    swaps = AS_HER if owner in ("her", "she", "woman") else AS_HIM if owner in ("his", "he", "man") else {}
    return re.sub(r"\w+", lambda found: swaps.get(found[0], found[0]), subject)


def theme_of(pair: Pair, subject: str) -> str:
    """What an emblem stands for, to head its prompt."""
    target = pair.target
    if not target.is_abstract or says(subject, target.name) or target.name == "situation":
        return ""
    return target.name if target.kind == "action" else re.sub("^an? ", "the ", target.mention)


def short_name(target: Domain, subject: str) -> tuple[str, bool]:
    """How later sentences refer to the subject, as in "the hourglass", and whether that is one thing."""
    sentence = noun_phrase(subject)
    if target.form == "people" and (target.is_abstract or " and " in subject or len(sentence.phrases) < 2):
        return "the pair" if re.match(r"two |a couple", subject) else "the group", False
    if len(sentence.phrases) < 2:
        return "the figure" if target.form == "person" else "the subject", True
    if target.form == "person" and target.is_abstract:
        nouns = (sentence.words[at] for at in sentence.where("N") if sentence.tag(at + 1) != "N")
        who = (word for word in nouns if (noun := sense(word, "n")) and noun.sorts[0] == "person")
        return f"the {next(who, 'figure')}", True
    # "A pink, folded brain" has no noun before "brain", whatever the tagger makes of "pink".
    heads = [span.head for span in sentence.phrases[1:]]
    heads.sort(key=lambda at: not says(sentence.words[at], head_of(target.name)))
    head = next(
        (at for at in heads if sentence.tag(at + 1) != "," or not sense(sentence.words[at], "a")), heads[0]
    )
    is_participle = any(
        verb.inflection in ("ed", "ing") or verb.base in SAME_AS_PARTICIPLE
        for verb in senses(sentence.words[head], "v")
    )
    head -= is_participle and sentence.words[head] != "building" and sentence.tags[head - 1] in "NS"
    if subject == target.name and subject[:1].isupper():
        return subject, True
    if sentence.word(head + 1) == "of" and sentence.base(head) in PARTITIVES | GATHERINGS:
        head = next((span.head for span in sentence.phrases if span.head > head), head)
    return f"the {sentence.quote(Span(head, head + 1))}", sentence.tags[head] != "S"


def scenes_of(pair: Pair, lead: Property | None, censor: Censor) -> list[str]:
    """Situations for the subject: its own, or failing those plain ones."""
    target = pair.target
    own = list(target.concept.scenes) if target.concept else []
    if pair.doing:
        doings, verb = staging().doings, sense(pair.doing, "v")
        keys = (pair.doing, verb.sorts[0] if verb else "", "any")
        stages = next(doings[key] for key in keys if key in doings)
        own = [f"{pair.doing} {stage}" for stage in stages]
    elif lead and target.realm == "person" and (target.concept is None or target.concept.name in ANYONE):
        own = [*staging().moments[lead.treatment], *own]
    elif target.concept and target.form != "place":
        own.append(f"set against {target.concept.world}")
    usable = censor.usable(own)
    return (
        usable
        if len(usable) > 1
        else [*usable, *censor.usable(staging().scenes[target.form]), "seen close to"][:3]
    )


def source_slots(pair: Pair, censor: Censor, take: int) -> dict[str, str]:
    """What the two lend, by the names that the devices use. What the censor refuses is missing."""
    source = pair.source
    slots = {"name": source.name, "source": source.mention, "figure": source.mention}
    if pair.figure and pair.figure.is_verb:
        slots["act"] = gerund(pair.figure.source)
    is_no_thing = source.mention.startswith("something ") or (pair.figure and pair.figure.is_verb)
    if (concept := source.concept) and is_no_thing:
        thing = concept.figure if concept.literal_for else mention(concept.name, concept.kind)
        slots["source"] = censor.cleaned(thing) or source.mention
    owners = [*([] if pair.target.how == "nearest" else [pair.target.concept]), source.concept]
    stuffs = [part for one in owners if one for part in (one.material, *one.material.split(" and ")[:1])]
    if stuff := next(
        iter(
            censor.usable(
                [pair.target.name] if pair.role == "measure" and not pair.target.is_abstract else stuffs
            )
        ),
        None,
    ):
        slots["stuff"] = stuff
    if pair.idiom:
        own = {"figure": pair.idiom.figure, "trace": pair.idiom.trace}
        return slots | {name: cleaned for name, phrase in own.items() if (cleaned := censor.cleaned(phrase))}
    if concept := source.concept:
        slots |= {"material": source.name} if source.kind == "substance" else {}
        lent = {
            "figure": _in_own_words(concept.figure, source),
            "material": concept.material,
            "world": concept.world,
        }
        slots |= {name: cleaned for name, phrase in lent.items() if (cleaned := censor.cleaned(phrase))}
        for name, phrases in (("part", concept.parts), ("trace", concept.traces)):
            usable = rotated(censor.usable(phrases), take)
            slots |= {name: usable[0]} if usable else {}
            slots |= (
                {f"{name}s": " and ".join(usable)} if len(usable) > 1 or (usable and name == "part") else {}
            )
    return slots
