"""Proposes every pair of words that might be a target and its source, and says how the two are linked."""

from collections.abc import Iterator
from typing import NamedTuple

from cmig_studio.lexicon.dictionary import sense
from cmig_studio.reasoning.builtin.parsing.sentence import Sentence, Span

CONTENT = "NSAVZEG"
# Words further apart than this are paired only if the grammar links them.
REACH = 6


class Link(NamedTuple):
    """`name` says what the target is to the source, or what the two are to a verb between them."""

    name: str
    target: Span
    source: Span
    preposition: str = ""


def links(sentence: Sentence) -> list[Link]:
    """One link for each pair of head words, a grammatical one if there is any."""
    found = [
        *(link for at in sentence.where("BVZEG") for link in _around_verb(sentence, at)),
        *(link for span in sentence.phrases for link in _around_noun(sentence, span)),
        *(link for at in sentence.where("A") for link in _of_adjective(sentence, at)),
        *_neighbours(sentence),
    ]
    unique: dict[tuple[int, int], Link] = {}
    for link in found:
        target, source = link.target, link.source
        is_apart = target.end <= source.start or source.end <= target.start
        if is_apart and sentence.tags[source.head] in CONTENT:
            unique.setdefault((target.head, source.head), link)
    return list(unique.values())


def _word(at: int) -> Span:
    return Span(at, at + 1)


def _both_ways(name: str, first: Span, second: Span, preposition: str = "") -> Iterator[Link]:
    yield Link(name, first, second, preposition)
    yield Link(f"{name}, reversed", second, first, preposition)


def _after_preposition(sentence: Sentence, at: int) -> tuple[str, Span | None]:
    """The preposition here, such as "out of", and the thing that it governs."""
    start = sentence.skip(at, "R")
    end = sentence.skip(start, "P")
    start -= sentence.words[start - 1 : end] == ["out", "of"]
    return " ".join(sentence.words[start:end]), sentence.thing_from(end) if end > start else None


def _around_verb(sentence: Sentence, at: int) -> Iterator[Link]:
    verb, subject, done_to = _word(at), sentence.subject(at), sentence.object(at)
    after = done_to.end if done_to else sentence.skip(at + 1, "RA")
    preposition, beyond = _after_preposition(sentence, after)
    if subject:
        subject = sentence.referent(subject)
        name = "patient" if sentence.is_passive(at) else "agent" if done_to else "subject"
        yield Link(name, subject, verb)
    if done_to:
        yield Link("object", sentence.referent(done_to), verb)
    if beyond:
        yield Link("oblique", sentence.referent(beyond), verb, preposition)
    # "A is B" states its comparison, and is judged as one.
    if subject and done_to:
        yield from _both_ways(
            "equation" if sentence.tags[at] == "B" else "subject and object", subject, done_to
        )
    if subject and beyond:
        yield from _both_ways("subject and oblique", subject, beyond, preposition)


def _around_noun(sentence: Sentence, span: Span) -> Iterator[Link]:
    preposition, beyond = _after_preposition(sentence, span.end)
    if beyond:
        yield from _both_ways("of" if preposition == "of" else "preposition", span, beyond, preposition)
    for at in range(span.start, span.head):
        if sentence.tags[at] in "NS":
            name = "owner" if sentence.tag(at + 1) == "O" else "compound"
            yield from _both_ways(name, _word(at), _word(span.head))
        elif sentence.tags[at] == "A" and noun_behind(sentence.words[at]):
            yield Link("field", _word(at), _word(span.head))


def noun_behind(adjective: str) -> str | None:
    """What an adjective refers to: "economy" for "economic"."""
    found = sense(adjective, "a")
    return found.sorts[0] if found and found.sorts else None


def _of_adjective(sentence: Sentence, at: int) -> Iterator[Link]:
    verb = sentence.skip(at - 1, "RAC", -1)
    if phrase := sentence.phrase_from(at):
        yield Link("described", Span(min(sentence.skip(at, "AR,C"), phrase.head), phrase.end), _word(at))
    elif sentence.tag(verb) in "BVZEG" and (subject := sentence.subject(verb)):
        yield Link("called", subject, _word(at))
    preposition, beyond = _after_preposition(sentence, at + 1)
    if beyond:
        yield Link("oblique", beyond, _word(at), preposition)


def _neighbours(sentence: Sentence) -> Iterator[Link]:
    """Headlines and long sentences defeat the grammar, so nearness counts as a link too."""
    content = sentence.where(CONTENT)
    for target in (at for at in content if sentence.tags[at] in "NS" or sense(sentence.words[at], "n")):
        for source in (at for at in content if 0 < abs(at - target) <= REACH):
            name = "before" if target < source else "after"
            yield Link(name, _phrase(sentence, target, source), _phrase(sentence, source, target))


def _phrase(sentence: Sentence, head: int, other: int) -> Span:
    span = sentence.phrase_until(head + 1)
    return span if span and not span.start <= other < span.end else _word(head)
