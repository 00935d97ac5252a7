"""What an experiment measured, metaphor by metaphor, and why the rest could not be."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from msgspec import Struct

from cmig_studio.core.errors import ModelUnavailable
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import METRICS, Picture, Score
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.core.task import Task
from cmig_studio.generators.base import Generator
from cmig_studio.research.experiment import Experiment
from cmig_studio.research.methods import NEGATIVES, can_draw, obstacle
from cmig_studio.research.notebook import Notebook
from cmig_studio.research.plan import Arm
from cmig_studio.research.study import SCALES, Studies, scale_title
from cmig_studio.scoring.metrics import Subject, against
from cmig_studio.scoring.scorer import Scorer
from cmig_studio.studio.baselines import no_sketch, sketch_caveat

MEASURES: tuple[str, ...] = (*METRICS, *SCALES)
_PEOPLE = "people"

# A measure, and a score or the reason for its absence.
Finding = tuple[str, Score | str]


class Result(Struct, frozen=True):
    arm: Arm
    generator: str
    # By measure, each metaphor's mean over its pictures.
    values: dict[str, dict[str, float]]
    # By measure, why some metaphors or all have no value.
    gaps: dict[str, str]
    caveat: str


def measure_title(measure: str) -> str:
    return {
        "lip": "LIP",
        "bert_sim": "BERT-Sim",
        "literal_pull": tr("Literal pull"),
        "prompt_fit": tr("Prompt fit"),
    }.get(measure) or scale_title(measure)


def results_of(experiment: Experiment, task: Task) -> list[Result]:
    """One for each generator and arm, the negatives apart. It scores no picture."""
    survey = _Survey(experiment, task)
    findings = {
        (arm, generator.name): {
            notebook.entry.text: list(survey.findings(notebook, arm, generator))
            for notebook in experiment.notebooks
        }
        for generator in experiment.generators
        for arm in experiment.plan.arms()
        if arm.method not in NEGATIVES
    }
    credits: dict[str, Counter[str]] = defaultdict(Counter)
    for measure, found in (each for row in findings.values() for cell in row.values() for each in cell):
        if isinstance(found, Score):
            credits[measure][found.model] += 1
    models = {measure: counted.most_common(1)[0][0] for measure, counted in credits.items()}
    return [_result(*key, row, models) for key, row in findings.items()]


def _result(arm: Arm, generator: str, row: dict[str, list[Finding]], models: dict[str, str]) -> Result:
    values: dict[str, dict[str, float]] = {measure: {} for measure in MEASURES}
    reasons: dict[str, list[str]] = defaultdict(list)
    for text, findings in row.items():
        for measure in MEASURES:
            found = [each for name, each in findings if name == measure]
            if same := [
                each.value for each in found if isinstance(each, Score) and each.model == models[measure]
            ]:
                values[measure][text] = fmean(same)
            else:
                other_model = tr("Scored with another model. Run the experiment again to rescore.")
                reasons[measure].append(found[0] if isinstance(found[0], str) else other_model)
    gaps = {measure: Counter(each).most_common(1)[0][0] for measure, each in reasons.items()}
    return Result(arm, generator, values, gaps, _caveat(arm, generator))


def _caveat(arm: Arm, generator: str) -> str:
    if generator != "sketch" or not can_draw(arm.method, generator):
        return ""
    if arm.method == "vanilla":
        return f"{sketch_caveat()} {tr('Only prompt fit measures the prompt.')}"
    return tr(
        "A sketch reads no prompt: it shows this method's domains, attributes and strategy. "
        "Only prompt fit measures the prompt."
    )


class _Survey:
    def __init__(self, experiment: Experiment, task: Task) -> None:
        self._experiment, self._studio, self._task = experiment, experiment.studio, task
        self._scorer = Scorer(self._studio.settings)
        self._ratings = Studies(self._studio).means_by_picture()
        self._no_fit = ""

    def findings(self, notebook: Notebook, arm: Arm, generator: Generator) -> Iterator[Finding]:
        """At least one for every measure."""
        trial, metaphor = notebook.trial(arm), notebook.metaphor
        if trial is None or metaphor is None:
            reason = obstacle(*arm) or notebook.failure(arm) or tr("Not run yet.")
            yield from ((measure, reason) for measure in MEASURES)
            return
        meaning = metaphor.reasoning.meaning_text
        pictures = self._experiment.pictures(notebook, arm, generator)
        for picture in pictures:
            yield from self._of_picture(picture, metaphor.reasoning)
        fitted = (each.scores.measured.get("prompt_fit") for each in pictures)
        yield (
            "prompt_fit",
            next((f for f in fitted if f and f.against == meaning), None) or self._fit(trial.prompt, meaning),
        )
        if not pictures:
            reason = tr("Not drawn yet.") if can_draw(arm.method, generator.name) else no_sketch()
            yield from ((measure, reason) for measure in MEASURES if measure != "prompt_fit")

    def _of_picture(self, picture: Picture, shared: Reasoning) -> Iterator[Finding]:
        """A score counts only if it was measured against what every other method's was."""
        yardstick = Subject(Path(), shared.meaning_text, target=shared.target, source=shared.source)
        refusals = self._studio.measurer.refusals
        for metric in (each for each in METRICS if each != "prompt_fit"):
            score = picture.scores.measured.get(metric)
            if score and score.against.casefold() == against(metric, yardstick).casefold():
                yield metric, score
            elif score:
                yield metric, tr("Measured against another meaning or other domains, so not comparable.")
            else:
                refusal = refusals.get("captioner" if metric == "bert_sim" else "clip")
                yield metric, refusal or picture.scores.missing.get(metric, tr("Not scored yet."))
        for scale in SCALES:
            rating = self._ratings.get(picture.id, {}).get(scale)
            unrated = tr("Nobody has rated these yet; see `cmig-studio study`.")
            yield scale, unrated if rating is None else Score(rating, _PEOPLE, "")

    def _fit(self, prompt: str, meaning: str) -> Score | str:
        """A prompt that has no picture can still be measured."""
        if not meaning.strip():
            return tr("Write the meaning to get this score.")
        if not self._no_fit:
            try:
                return self._scorer.prompt_fit([prompt], meaning, self._task)[0]
            except ModelUnavailable as error:
                self._no_fit = str(error)
        return self._no_fit
