"""Figures that state their comparison: "A is B", "A is like B", "as brave as B", "a B-like A"."""

from collections.abc import Iterator

from msgspec.structs import replace

from cmig_studio.lexicon.dictionary import sense, senses
from cmig_studio.lexicon.english import POSSESSIVES, word_set
from cmig_studio.lexicon.entries import REALM_OF_KIND
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.figure import Figure, between, kinds_of
from cmig_studio.reasoning.builtin.parsing.sentence import Sentence, Span
from cmig_studio.reasoning.builtin.parsing.vividness import ABSTRACT

BECOMING = word_set("become remain")
# After these, "like" describes the object: "they treat her like a queen".
OBJECT_VERBS = word_set("treat make wear use hold see handle carry read leave keep throw drop")
# "As soon as" and its kin join clauses and compare nothing.
JOINING = word_set("soon well long far much many often early late")
# Nouns that grade or classify their subject, and lend it no picture.
CLASSIFYING = word_set(
    "thing one way part member example kind type result reason cause idea problem issue matter fact "
    "success failure mistake name subject topic favourite favorite capital centre center hobby job choice "
    "option place time day year priority requirement process method source factor"
)
# "A whale is a mammal" classifies, but only because the two are of one kind.
CATEGORIES = word_set(
    "animal mammal bird fish insect reptile pet plant tree flower fruit vegetable food drink dish metal "
    "gas liquid mineral element material tool instrument device machine vehicle building city town "
    "country planet star language sport game science emotion disease company"
)
LITERAL_ADJECTIVES = word_set("former converted disused qualified registered")
OCCUPATIONS = frozenset(("worker", "professional", "leader", "expert", "scientist", "creator", "entertainer"))
# Roles that nobody holds in earnest, or that are said of people mostly as praise or blame.
FIGURATIVE_ROLES = word_set(
    "king queen prince princess saint clown slave prisoner warrior butcher dictator tyrant magician baby "
    "toddler pirate puppet hunter knight emperor gladiator hermit caveman ninja beggar thief"
)


def comparisons(sentence: Sentence) -> Iterator[Figure]:
    for at, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True)):
        if tag == "L" or (tag in "VZEG" and sentence.base(at) == "resemble"):
            yield from _simile(sentence, at)
        elif tag == "K":
            yield from _degree(sentence, at)
        elif tag == "B" or (tag in "VZE" and sentence.base(at) in BECOMING):
            yield from _equation(sentence, at, at + 1)
        elif word in ("into", "to") and sentence.base(at - 1) == "turn":
            yield from _equation(sentence, at - 1, at + 1)
        elif word.endswith(("-like", "-shaped")) and (target := sentence.phrase_from(at + 1)):
            figure = between(sentence, target, Span(at, at + 1), 7)
            source = word.rpartition("-")[0]
            yield replace(figure, source=source, source_text=figure.source_text[: len(source)])
    yield from _label(sentence)


def _with_stuff(sentence: Sentence, source: Span | None) -> Span | None:
    """The source with what it consists of: "a swarm of bees", "a ball of fire"."""
    if source and sentence.word(source.end) == "of" and sentence.tag(source.end + 1) in "NS":
        stuff = Span(source.end + 1, source.end + 2)
        is_concrete = not ABSTRACT.intersection(kinds_of(sentence, stuff)[:1] or ABSTRACT)
        if is_concrete and sentence.phrase_until(stuff.end) and not sentence.is_name(stuff.head):
            return Span(source.start, stuff.end)
    return source


def _vehicle(sentence: Sentence, at: int) -> Span | None:
    """The thing compared to: a noun phrase, or a doing such as "pulling teeth"."""
    at = sentence.skip(at, "L")
    if sentence.tag(at) != "G" and (sentence.phrase_from(at) or not sentence.word(at).endswith("ing")):
        return _with_stuff(sentence, sentence.thing_from(at))
    done_to = sentence.phrase_from(sentence.skip(at + 1, "RPT"))
    return Span(at, done_to.end if done_to and sentence.tags[done_to.head] != "U" else at + 1)


def _adjectives_before(sentence: Sentence, end: int) -> tuple[str, ...]:
    start = sentence.skip(end - 1, "AC,", -1) + 1
    found = [sense(sentence.words[at], "a") for at in range(start, end) if sentence.tags[at] == "A"]
    return tuple(adjective.base for adjective in found if adjective)


def _adjectives_after(sentence: Sentence, source: Span) -> tuple[str, ...]:
    """The grounds that trail a comparison: "her voice is velvet, soft and warm"."""
    end = sentence.skip(source.end + 1, "ARC,")
    if sentence.tag(source.end) not in ",." or sentence.tag(end) != ".":
        return ()
    return tuple(sentence.words[at] for at in range(source.end, end) if sentence.tag(at) == "A")


def _compared(sentence: Sentence, marker: int) -> tuple[Span | None, int]:
    """What the comparison at `marker` describes, and the verb that carries it."""
    start = sentence.tags.rfind(".", 0, marker) + 1
    verbs = [at for at in sentence.where("BVZEG") if start <= at <= marker]
    if not verbs:
        before = [span for span in sentence.phrases if span.end <= marker]
        after = sentence.tags.find(",", marker)
        following = sentence.phrase_from(after + 1) if after > 0 and marker == start else None
        return following or (before[-1] if before else None), marker
    verb = verbs[-1]
    done_to = sentence.object(verb)
    if (
        done_to
        and done_to.end == marker
        and (sentence.base(verb) in OBJECT_VERBS or sentence.tags[verb] == "B")
    ):
        return done_to, verb
    return sentence.subject(verb), verb


def _likeness(
    sentence: Sentence, marker: int, source: Span, grounds: tuple[str, ...], strength: float
) -> Figure:
    target, verb = _compared(sentence, marker)
    if lexicon().resolve(sentence.words[source.head]):
        strength += 0.3
    figure = between(sentence, sentence.referent(target) if target else source, source, strength)
    if target is None:
        figure = replace(figure, target="situation", target_text=None)
    return replace(
        figure,
        grounds=grounds + _adjectives_after(sentence, source),
        verb="" if sentence.object(verb) else sentence.base(verb),
        negated=sentence.is_negated(sentence.skip(verb - 1, "RX", -1), marker),
    )


def _simile(sentence: Sentence, at: int) -> Iterator[Figure]:
    source = _vehicle(sentence, at + 1)
    if source is None or sentence.tags[source.head] == "U":
        return
    # In "cities like Paris", the second noun is only an example of the first.
    before = sentence.phrase_until(at)
    if before and sentence.tags[before.head] == "S" and sentence.word(source.start) not in ("a", "an"):
        same_kind = kinds_of(sentence, before)[:1] == kinds_of(sentence, source)[:1]
        if same_kind or sentence.is_name(source.head):
            return
    follows_verb = sentence.tag(sentence.skip(at - 1, "RA", -1)) in "BVZEG"
    yield _likeness(sentence, at, source, _adjectives_before(sentence, at), 9 if follows_verb else 8)


def _degree(sentence: Sentence, at: int) -> Iterator[Figure]:
    """“As brave as a lion”, “quiet as a mouse”, “colder than ice”."""
    source, quality = _vehicle(sentence, at + 1), sentence.word(at - 1)
    if source is None or sentence.tag(at - 1) not in "AR" or sentence.tags[source.head] == "U":
        return
    is_clause = sentence.tag(source.end) in "BXZ" or (quality in JOINING and sentence.tag(at + 1) != "D")
    is_particular = sentence.word(source.start) in POSSESSIVES or sentence.is_name(source.head)
    if (
        is_clause
        or is_particular
        or quality in ("acting", "known", "such", "well", "soon", "more", "less", "rather")
    ):
        return
    grounds = _adjectives_before(sentence, at) or (quality.removesuffix("ly"),)
    target, _ = _compared(sentence, at - 1)
    if target and sentence.words[at] == "than" and _same_kind(sentence, target, source):
        return
    if sentence.words[at] == "as" or kinds_of(sentence, source)[:1] != ("time",):
        yield _likeness(sentence, at - 1, source, grounds, 8.5)


def _same_kind(sentence: Sentence, one: Span, other: Span) -> bool:
    return kinds_of(sentence, one)[:1] == kinds_of(sentence, other)[:1]


def _equation(sentence: Sentence, verb: int, after: int) -> Iterator[Figure]:
    start = sentence.skip(after, "R")
    # "Her hair is spun gold": the participle describes the noun after it.
    start += sentence.tag(start) == "E" and sentence.tag(start + 1) == "N" and sentence.tag(start + 2) == "."
    if sentence.words[start : start + 2] == ["nothing", "but"] or sentence.word(start) == "but":
        start = sentence.words.index("but", start) + 1
    source, target = sentence.thing_from(start), sentence.subject(verb)
    # A question puts both after the verb: "Is the city a jungle?"
    if source and sentence.tag(verb - 1) == "." and sentence.tag(source.end) == "D":
        target, source = source, sentence.thing_from(source.end)
    if (
        source is None
        or target is None
        or sentence.tags[source.head] == "U"
        or sentence.words[target.head] == "there"
    ):
        return
    target = sentence.referent(target)
    if strength := _strangeness(sentence, target, source):
        negated = sentence.is_negated(verb - 1, start + 1) or sentence.words[target.start] == "no"
        source = _with_stuff(sentence, source) or source
        figure = between(sentence, target, source, strength)
        yield replace(figure, grounds=_adjectives_after(sentence, source), negated=negated)


def _label(sentence: Sentence) -> Iterator[Figure]:
    """Headlines that drop the verb: "Debt: the silent killer", "The city as a machine"."""
    if len(sentence.phrases) == 2 and not sentence.where("BVZE"):
        target, source = sentence.phrases
        joined = sentence.words[target.end : source.start] in ([":"], ["as"], [","], ["—"], [])
        is_time = sentence.words[source.start] in ("every", "each")
        if joined and not is_time and (strength := _strangeness(sentence, target, source)):
            yield between(sentence, target, source, strength - 2)


def _is_a(sentence: Sentence, target: Span, source: Span) -> bool:
    category = sentence.base(source.head)
    names = {category, *(word for noun in senses(category, "n")[:1] for word in noun.alike)}
    nouns = senses(sentence.words[target.head], "n")
    return any(names & {word.rpartition(" ")[2] for word in (noun.base, *noun.broader)} for noun in nouns)


def _is_other(sentence: Sentence, target: Span, name: str) -> bool:
    """Whether the target has an entry of its own, and not the one with this name."""
    own, other = lexicon().entry(sentence.words[target.head]), lexicon().entry(name)
    return own is not None and other is not None and own.concept is not other.concept


def _strangeness(sentence: Sentence, target: Span, source: Span) -> float:
    """How far "target is source" is from a plain statement of fact; 0 if it is one."""
    if sentence.words[source.start : source.head] == ["the", "new"] and sentence.tags[target.head] != "U":
        return 0 if kinds_of(sentence, source)[:1] == ("person",) else 7.5
    if LITERAL_ADJECTIVES.intersection(sentence.words[source.start : source.head]):
        return 0
    word = sentence.base(source.head)
    # A slot machine is no mere machine.
    is_compound = source.start < source.head and lexicon().is_compound(sentence.words[source.head - 1], word)
    if is_compound:
        word = f"{sentence.words[source.head - 1]} {word}"
    target_kinds, source_kinds = kinds_of(sentence, target), kinds_of(sentence, source)
    is_superlative = any(sentence.words[at].endswith("est") for at in range(source.start, source.head))
    if (
        word in CLASSIFYING
        or "#" in sentence.tags[source.start : source.end]
        or (_is_a(sentence, target, source) and not (is_compound and _is_other(sentence, target, word)))
    ):
        return 0
    # A person can be "an Einstein", but a car that is "a Ford" is only that.
    is_make = target_kinds[:1] in (("vehicle",), ("machine",), ("object",))
    if sentence.is_name(source.head) and (is_make or sentence.word(source.start) not in ("a", "an")):
        return 0
    is_vivid = word in lexicon().concepts
    if not is_vivid and _is_a(sentence, source, target) and source_kinds[:1] == target_kinds[:1]:
        return 0
    if not target_kinds and sentence.tags[target.head] == "U" and sentence.word(source.start) in POSSESSIVES:
        return 0
    if not target_kinds or not source_kinds:
        return 0 if source_kinds[:1] == ("time",) else 5.5
    if source_kinds[0] == "person" and (target_kinds[0] == "person"):
        # "She is a nurse" reports a job. "My surgeon is a butcher" can't, nor can "teachers are gardeners".
        if word in ("person", "man", "woman", "people", "friend"):
            return 0
        has_job = any(
            OCCUPATIONS.intersection(noun.broader) for noun in senses(sentence.words[target.head], "n")
        )
        is_general = sentence.word(target.start) in ("a", "an", "every") or sentence.tags[
            target.start : target.end
        ] in ("S", "AS")
        is_figure = word in FIGURATIVE_ROLES or ((has_job or is_general) and lexicon().resolve(word))
        return 5.5 if is_figure else 0
    is_date = source_kinds[0] == "time" and not (
        lexicon().entry(word) and lexicon().entry(sentence.quote(target).lower())
    )
    is_made = REALM_OF_KIND[source_kinds[0]] == REALM_OF_KIND[target_kinds[0]] == "object"
    if word in CATEGORIES and (
        source_kinds[0] in target_kinds[:2] or (is_made and target_kinds[0] != "body")
    ):
        return 0
    if source_kinds[0] == target_kinds[0] and (is_superlative or is_date):
        return 0
    if (
        source_kinds[0] == "animal"
        and sentence.is_name(target.head)
        and sentence.word(source.start) in POSSESSIVES
    ):
        return 0
    is_abstract = REALM_OF_KIND[source_kinds[0]] == "abstraction"
    return 5.2 if is_abstract or source_kinds[0] == target_kinds[0] else 7.5
