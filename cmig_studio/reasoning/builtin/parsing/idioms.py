"""Finds the lexicon's idioms, in any inflection and with their open slots filled."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from cmig_studio.lexicon.dictionary import senses
from cmig_studio.lexicon.english import POSSESSIVES, word_set
from cmig_studio.lexicon.entries import REALM_OF_KIND, Idiom
from cmig_studio.lexicon.lookup import lexicon
from cmig_studio.reasoning.builtin.parsing.figure import Figure, kind_of, name_of, text_of
from cmig_studio.reasoning.builtin.parsing.sentence import NEGATIONS, VAGUE, Sentence, Span
from cmig_studio.reasoning.builtin.parsing.tagger import CLOSED, tokenise

OWNER, SLOTS = "\0", ("someone", "something", "oneself")
HOLDING = word_set("have has had get become feel remain")
CONTRACTED_BE = word_set("'s 're 'm ain't")
Pattern = tuple[str, ...]


@cache
def _by_keyword() -> dict[str, list[tuple[Pattern, Idiom]]]:
    """Each wording under its longest word, which a sentence has to hold."""
    index = defaultdict(list)
    for idiom in lexicon().idioms.values():
        for wording in (idiom.name, *idiom.variants):
            words = " ".join(token.word for token in tokenise(wording.replace("-", " ")))
            pattern = tuple(words.replace("someone 's", OWNER).replace("one 's", OWNER).split())
            keyword = max(pattern, key=lambda word: 0 if word in CLOSED or word in SLOTS else len(word))
            index[keyword].append((pattern, idiom))
    return index


def _forms(word: str) -> set[str]:
    articles = {"a", "an", "the"} if word in ("a", "an", "the") else set()
    if word in CONTRACTED_BE:
        return {word, "be"}
    return {word, *articles, *(found.base for found in (*senses(word, "v"), *senses(word, "n")))}


def _end_of(sentence: Sentence, at: int, pattern: Pattern, may_skip: bool = False) -> int | None:
    """Where the pattern ends if it starts here. Adverbs and one adjective may come between its words."""
    if not pattern:
        return at
    if at >= len(sentence.words):
        return at if pattern[0] in SLOTS and len(pattern) == 1 else None
    word, ends = sentence.words[at], []
    if pattern[0] == OWNER:
        ends = (
            [(at + 1, 1)]
            if word in POSSESSIVES
            else [(o + 1, 1) for o in sentence.where("O") if at < o < at + 4]
        )
    elif pattern[0] in SLOTS:
        ends = [(span.end, 1) for span in [sentence.phrase_from(at)] if span]
    elif pattern[0] in _forms(word) and (pattern[0] != "be" or sentence.tags[at] != "O"):
        ends = [(at + 1, 1)]
    elif "-" in word and tuple(word.split("-")) == pattern[: word.count("-") + 1]:
        ends = [(at + 1, word.count("-") + 1)]
    for end, used in ends:
        if found := _end_of(sentence, end, pattern[used:], may_skip=True):
            return found
    if may_skip and sentence.tags[at] in "AR":
        return _end_of(sentence, at + 1, pattern, may_skip=sentence.tags[at] == "R")
    return None


def idioms(sentence: Sentence) -> Iterator[Figure]:
    keywords = {form for word in sentence.words for piece in word.split("-") for form in _forms(piece)}
    for pattern, idiom in (entry for keyword in sorted(keywords) for entry in _by_keyword().get(keyword, ())):
        for at in range(len(sentence.words)):
            if end := _end_of(sentence, at, pattern):
                if not _is_plain_fact(sentence, Span(at, end), idiom):
                    yield _figure(sentence, Span(at, end), idiom, pattern)
                break


def _is_plain_fact(sentence: Sentence, span: Span, idiom: Idiom) -> bool:
    """A team can be on fire as a figure of speech. A house is just on fire."""
    at = span.start
    if not idiom.literal_for or at == 0:
        return False
    # "In a dark mood" and "over the edge of the table" only begin like sayings.
    if sentence.tag(span.end) in "NS" or sentence.word(span.end) == "of":
        return True
    verb = sentence.skip(at - 1, "R", -1)
    said_of = sentence.phrase_until(at) or sentence.subject(verb)
    kind = kind_of(sentence, said_of)
    # People who sit in the dark are really there.
    if kind and REALM_OF_KIND[kind] == "person" and sentence.tag(verb) in "VZEG":
        return True
    return kind is None or REALM_OF_KIND[kind] in idiom.literal_for


def _figure(sentence: Sentence, span: Span, idiom: Idiom, pattern: Pattern) -> Figure:
    start = sentence.tags.rfind(".", 0, span.start) + 1
    verbs = [at for at in sentence.where("BVZEG") if start <= at <= span.start]
    subject = sentence.subject(verbs[-1]) if verbs else sentence.phrase_until(span.start)
    subject = sentence.referent(subject) if subject and subject.end <= span.start else None
    # In "red tape chokes small firms" or "she broke the glass ceiling", the idiom is not said of the subject.
    is_noun = sentence.tags[span.start] in "DANS" and bool(verbs) and verbs[-1] < span.start
    is_said_of = not is_noun or (sentence.base(verbs[-1]) in HOLDING or sentence.tags[verbs[-1]] == "B")
    if subject and (sentence.words[subject.head] in VAGUE | {"there"} or not is_said_of):
        subject = None
    is_simile = bool({"L", "K"}.intersection(sentence.tags[max(span.start - 2, 0) : span.end]))
    # "Not out of the woods" is denied, but the "no" of "no spring chicken" is the idiom's own.
    denial_ends = span.start if NEGATIONS.intersection(pattern) else span.end
    if pattern[0] == "be":
        starts = (at for at in range(span.start + 1, span.end) if _end_of(sentence, at, pattern[1:]))
        span = Span(next(starts, span.start), span.end)
    return Figure(
        strength=(10 if is_simile else 7.6) + len(pattern) / 20,
        target=name_of(sentence, subject) if subject else idiom.target,
        source=idiom.source,
        target_text=text_of(sentence, subject) if subject else None,
        source_text=sentence.quote(span),
        negated=bool(verbs) and sentence.is_negated(verbs[-1] - 2, denial_ends),
        idiom=idiom,
    )
