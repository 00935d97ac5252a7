"""A rating study: its key and its answers, which stay in the project, and the pages that go out."""

import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Annotated

from msgspec import Meta, Struct, field

from cmig_studio.core.errors import BadInput, StorageError
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.project import Id, new_id
from cmig_studio.core.strategy import strategy_title
from cmig_studio.core.task import Task
from cmig_studio.export.names import write_new
from cmig_studio.metcl.combination import combine, spoken
from cmig_studio.storage.annex import Annex
from cmig_studio.studio.delivery import Delivered
from cmig_studio.studio.studio import Studio

SCALES = ("appropriateness", "visual_quality", "creativity")
PROTOTYPE_SCALE = "prototype"
TOPS = {**dict.fromkeys(SCALES, 4), PROTOTYPE_SCALE: 10}
RATERS_A_PICTURE = 3
MAX_RATERS = 100
MAX_PICTURES = 5000
MAX_PICTURES_A_PAGE = 1000
# With no vowel or digit, a spreadsheet can't take a code for a number, a date or a word.
_LETTERS, _CODE_LENGTH = "bcdfghjklmnpqrstvwxz", 10

_importing = threading.Lock()


class Subject(Struct, frozen=True):
    """A picture, or a combined prototype."""

    sentence: str
    picture: str = ""
    # What made the picture. An experiment's methods share one where they came to the same prompt.
    groups: tuple[str, ...] = ()
    properties: tuple[tuple[str, float], ...] = ()


class Card(Struct, frozen=True):
    """One question for one rater. Its code is all that the rater's page knows of it."""

    rater: int
    subject: str


class Study(Struct, frozen=True, kw_only=True):
    id: Id = field(default_factory=new_id)
    created: Annotated[float, Meta(ge=0, le=2**34)] = field(default_factory=time.time)
    raters: int
    subjects: dict[str, Subject]
    # By code, in the order in which each rater sees them.
    cards: dict[str, Card]

    def __post_init__(self) -> None:
        if any(card.subject not in self.subjects for card in self.cards.values()):
            raise ValueError("a card has no subject")


class Answer(Struct, frozen=True):
    ratings: dict[str, int]
    comment: str = ""
    answered_at: str = ""


def scale_title(scale: str) -> str:
    return {
        "appropriateness": tr("Appropriateness"),
        "visual_quality": tr("Visual quality"),
        "creativity": tr("Creativity"),
    }[scale]


def pictures_each(pictures: int, raters: int) -> int:
    """The most that any one rater gets."""
    return -(-pictures * min(raters, RATERS_A_PICTURE) // raters)


class Studies:
    def __init__(self, studio: Studio) -> None:
        self._studio, self._document = studio, studio.document
        self._annex = Annex(studio.document.saver)

    def all(self) -> list[Study]:
        """The oldest first."""
        return list(filter(None, (self._annex.read(name, Study) for name in self._annex.names("study-"))))

    def answers(self, study: Study) -> dict[str, Answer]:
        """By the code of the card."""
        saved = self._annex.read(f"answers-{study.id}", dict[str, Answer]) or {}
        return {code: answer for code, answer in saved.items() if code in study.cards}

    def create(
        self,
        folder: Path,
        pictures: Iterable[Picture],
        raters: int = RATERS_A_PICTURE,
        *,
        prototypes: bool = False,
        task: Task | None = None,
    ) -> Delivered:
        """Writes a page for each rater, once the key is safe. `prototypes` adds METCL's question."""
        from cmig_studio.research import page

        task, chosen, delivered = task or Task(), list(pictures), Delivered()
        _check_size(len(chosen), raters)
        groups, images, subjects = self._experiment_groups(), dict[str, str](), dict[str, Subject]()
        for index, picture in enumerate(chosen):
            task.check()
            task.report(index / len(chosen))
            try:
                subject = self._subject(picture, groups)
                images[picture.id] = page.anonymous(self._document.image(picture))
                subjects[picture.id] = subject
            except (BadInput, StorageError) as error:
                name = self._document.place_of(picture).name
                delivered.problems.append(tr("{name} was left out. {cause}").format(name=name, cause=error))
        if prototypes:
            subjects |= self._prototypes({each.metaphor for each in chosen}, delivered)
        if not subjects:
            nothing = tr("There is nothing to rate yet. Generate or import a picture first.")
            raise BadInput(next(iter(delivered.problems), nothing))
        study = Study(raters=raters, subjects=subjects, cards=_deal(subjects, raters))
        self._annex.write(f"study-{study.id}", study)
        for rater in sorted({card.rater for card in study.cards.values()}):
            task.check()
            delivered.files.append(
                write_new(folder, f"rater-{rater}", "html", page.render(study, rater, images))
            )
        return delivered

    def import_answers(self, path: Path) -> tuple[Study, int]:
        """The file's study, and its count of answers. A file with any fault is refused whole."""
        from cmig_studio.research.answers import read_answers

        studies = self.all()
        found = read_answers(path, studies)
        with _importing:
            for study in studies:
                if new := {code: answer for code, answer in found.items() if code in study.cards}:
                    kept, latest = self.answers(study), study
                    merged = {code: _updated(kept.get(code), answer) for code, answer in new.items()}
                    self._annex.write(f"answers-{study.id}", kept | merged)
        return latest, len(found)

    def means_by_picture(self) -> dict[str, dict[str, float]]:
        """Each picture's mean on each scale, over every study."""
        given: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for study in self.all():
            for code, answer in self.answers(study).items():
                for scale, rating in answer.ratings.items():
                    given[study.subjects[study.cards[code].subject].picture][scale].append(rating)
        return {id: {scale: fmean(each) for scale, each in scales.items()} for id, scales in given.items()}

    def _subject(self, picture: Picture, groups: dict[str, list[str]]) -> Subject:
        recipe = picture.recipe
        if not (sentence := recipe.text or self._document.reasoning_of(picture).text).strip():
            raise BadInput(tr("It has no metaphor to be rated against."))
        maker = f"{strategy_title(recipe.strategy)} · {recipe.generator}"
        return Subject(sentence, picture.id, tuple(groups.get(picture.id, [maker])))

    def _experiment_groups(self) -> dict[str, list[str]]:
        from cmig_studio.research.experiment import Experiment, saved_plan

        plan = saved_plan(self._studio)
        return Experiment(self._studio, plan).groups() if plan else {}

    def _prototypes(self, metaphor_ids: set[str], delivered: Delivered) -> dict[str, Subject]:
        """Those of the pictures' metaphors; of all, in a study with no picture."""
        subjects = {}
        for metaphor in self._document.metaphors():
            reasoning = metaphor.reasoning
            if not reasoning.figurative or (metaphor_ids and metaphor.id not in metaphor_ids):
                continue
            sentence = reasoning.text or f"{reasoning.target} – {reasoning.source}"
            if reading := combine(self._studio.blender.blended(reasoning).pair):
                properties = tuple((spoken(each.name), each.probability) for each in reading.properties)
                subjects[metaphor.id] = Subject(sentence, properties=properties)
            else:
                message = tr("“{sentence}” has no combined prototype to ask about.")
                delivered.problems.append(message.format(sentence=sentence))
        return subjects


def _check_size(pictures: int, raters: int) -> None:
    if not 1 <= raters <= MAX_RATERS:
        raise BadInput(tr("A study has from 1 to {limit} raters.").format(limit=MAX_RATERS))
    if pictures > MAX_PICTURES or pictures_each(pictures, raters) > MAX_PICTURES_A_PAGE:
        message = tr(
            "A study holds {limit:,} pictures at most, and a page {page:,}. Choose fewer, or more raters."
        )
        raise BadInput(message.format(limit=MAX_PICTURES, page=MAX_PICTURES_A_PAGE))


def _deal(subjects: dict[str, Subject], raters: int) -> dict[str, Card]:
    """Three raters for each picture, in even shares. Prototypes come last, or they would prime the rater."""
    # A rater who knows this code must not be able to work back from the order to the methods.
    salt = secrets.token_hex(16)
    pictures = _shuffled([key for key, each in subjects.items() if each.picture], salt)
    prototypes = [key for key, each in subjects.items() if not each.picture]
    hands: dict[int, list[str]] = defaultdict(list)
    seats = min(raters, RATERS_A_PICTURE)
    for seat in range(len(pictures) * seats):
        hands[seat % raters + 1].append(pictures[seat // seats])
    return {
        "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH)): Card(rater, key)
        for rater in range(1, raters + 1)
        for keys in (hands[rater], prototypes)
        for key in _shuffled(keys, f"{salt} {rater}")
    }


def _shuffled(keys: Sequence[str], seed: str) -> list[str]:
    return Random(seed).sample(keys, len(keys))


def _updated(old: Answer | None, new: Answer) -> Answer:
    """An empty cell, as in a file that was saved half-way, erases nothing."""
    if old is None:
        return new
    return Answer(old.ratings | new.ratings, new.comment or old.comment, new.answered_at or old.answered_at)
