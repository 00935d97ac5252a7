"""What a study's raters said: the means, how well they agree, and the pictures on which they don't."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from cmig_studio.core.i18n import tr, trn
from cmig_studio.research.sheets import write_sheet
from cmig_studio.research.statistics import mean_pairwise_kappa
from cmig_studio.research.study import PROTOTYPE_SCALE, SCALES, TOPS, Answer, Study, Subject, scale_title

MOST_SPREAD = 1


class Rated(NamedTuple):
    subject: Subject
    # By scale, then by rater.
    ratings: dict[str, dict[int, int]]
    comments: list[str]

    @property
    def disputed(self) -> list[str]:
        given = {scale: self.ratings.get(scale, {}).values() for scale in SCALES}
        return [scale for scale, each in given.items() if each and max(each) - min(each) > MOST_SPREAD]

    def mean(self, scale: str) -> float | None:
        return fmean(self.ratings[scale].values()) if scale in self.ratings else None

    def dispute(self) -> str:
        def given(scale: str) -> str:
            return ", ".join(str(rating) for _, rating in sorted(self.ratings[scale].items()))

        return "; ".join(f"{scale_title(scale)} {given(scale)}" for scale in self.disputed)


class Group(NamedTuple):
    title: str
    pictures: int
    means: dict[str, float | None]


class Findings:
    def __init__(self, study: Study, answers: dict[str, Answer]) -> None:
        self.study, self._answers = study, answers
        rated: dict[str, Rated] = {}
        by_rater: dict[str, dict[int, dict[str, int]]] = {scale: defaultdict(dict) for scale in TOPS}
        for code, answer in answers.items():
            card = study.cards[code]
            entry = rated.setdefault(card.subject, Rated(study.subjects[card.subject], {}, []))
            entry.comments.extend(filter(None, [answer.comment]))
            for scale in TOPS.keys() & answer.ratings.keys():
                entry.ratings.setdefault(scale, {})[card.rater] = answer.ratings[scale]
                by_rater[scale][card.rater][card.subject] = answer.ratings[scale]
        in_order = [rated[key] for key in study.subjects if key in rated]
        self.pictures = [each for each in in_order if each.subject.picture]
        self.prototypes = [each for each in in_order if each.mean(PROTOTYPE_SCALE) is not None]
        self.to_adjudicate = [each for each in self.pictures if each.disputed]
        self.raters = sorted({study.cards[code].rater for code in answers})
        self.kappa = {scale: mean_pairwise_kappa(by_rater[scale]) for scale in SCALES}

    def groups(self) -> list[Group]:
        """A picture counts once, as the mean over its raters."""
        members = defaultdict(list)
        for picture in self.pictures:
            for title in picture.subject.groups:
                members[title].append(picture)
        return [
            Group(title, len(each), {scale: _mean(each, scale) for scale in SCALES})
            for title, each in members.items()
        ]

    def prototype_mean(self) -> float | None:
        return _mean(self.prototypes, PROTOTYPE_SCALE)

    def progress(self) -> str:
        message = trn(
            "{back} of {raters} rater has answered: {answers:,} of {questions:,} questions.",
            "{back} of {raters} raters have answered: {answers:,} of {questions:,} questions.",
            self.study.raters,
        )
        counts = {"answers": len(self._answers), "questions": len(self.study.cards)}
        return message.format(back=len(self.raters), raters=self.study.raters, **counts)

    def caveats(self) -> list[str]:
        lines = []
        if self.pictures and None in self.kappa.values():
            lines.append(tr("Kappa needs two raters of the same pictures, whose answers vary."))
        if any(group.title.endswith("sketch") for group in self.groups()):
            lines.append(tr("A sketch reads no prompt, so its ratings say nothing of one."))
        return lines

    def write(self, path: Path) -> Path:
        """Every answer with its method and time, for another analysis."""
        disputed = {each.subject for each in self.to_adjudicate}
        rows = []
        for code, answer in self._answers.items():
            card = self.study.cards[code]
            subject = self.study.subjects[card.subject]
            rows.append(
                {
                    "rater": card.rater,
                    "metaphor": subject.sentence,
                    "picture": subject.picture,
                    "method": " | ".join(subject.groups),
                    **{scale: answer.ratings.get(scale) for scale in TOPS},
                    "adjudicate": "yes" if subject in disputed else "",
                    "comment": answer.comment,
                    "answered_at": answer.answered_at,
                }
            )
        columns = ("rater", "metaphor", "picture", "method", *TOPS, "adjudicate", "comment", "answered_at")
        return write_sheet(path, columns, rows)


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _mean(rated: list[Rated], scale: str) -> float | None:
    means = [mean for each in rated if (mean := each.mean(scale)) is not None]
    return fmean(means) if means else None
