"""A picture's scores as a second opinion: its rank within the metaphor, the figures a hover away."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Metric, Picture, Score, Scores
from cmig_studio.core.reasoning import DESIGNER
from cmig_studio.core.strategy import STRATEGIES
from cmig_studio.gui.session import Session
from cmig_studio.gui.widgets.basics import ElidedLabel, Label, as_tip, column, row
from cmig_studio.gui.widgets.meters import Bar
from cmig_studio.gui.widgets.text import TextBox
from cmig_studio.scoring.opinion import Standing, standings


class ScoreRow(QWidget):
    def __init__(self, title: str, term: str) -> None:
        super().__init__()
        self._term = term
        self.bar, self.rank = Bar(56), Label(role="hint")
        self.rank.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.rank.setMinimumWidth(60)
        self.setAccessibleName(title)
        layout = row(ElidedLabel(title, "small"), self.bar, self.rank)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_score(self, score: Score | None, standing: Standing | None, reason: str) -> None:
        self.bar.show_share(standing.share if standing and standing.of > 1 else 0)
        self.rank.setText(_verdict(score, standing))
        detail = f"{self._term} {score.value:.2f}\n{score.model}" if score else f"{self._term}\n{reason}"
        self.setToolTip(as_tip(detail))
        self.setAccessibleDescription(detail)


class ScoreCard(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._picture: Picture | None = None
        self.rows: dict[Metric, ScoreRow] = {
            "lip": ScoreRow(tr("Image fits the meaning"), "LIP"),
            "bert_sim": ScoreRow(tr("Caption fits the meaning"), "BERT-Sim"),
            "prompt_fit": ScoreRow(tr("Prompt fits the meaning"), tr("Prompt fit")),
        }
        self.pull = Label(role="accent", wrap=True)
        self.caption = TextBox(tr("What a viewer sees"), tr("What a viewer sees"), "quiet", lines=(1, 4))
        self.caption.edited.connect(self._write_caption)
        self.author = ElidedLabel(role="hint")
        self.setLayout(column(*self.rows.values(), self.pull, 2, self.caption, self.author, gap=2))

    def show_picture(self, picture: Picture) -> None:
        self._show_caption(picture)
        self._picture = picture
        opinions, marks = self._session.studio.opinions, picture.marks
        # Hidden scores come back once the designer has made up their own mind.
        self.setHidden(self._session.studio.settings.hide_scores and not marks.stars and marks.flag == "none")
        scores = opinions.scores(picture)
        for metric, score_row in self.rows.items():
            score = scores.get(metric)
            standing = opinions.standing(picture, metric)
            score_row.show_score(score, standing, picture.scores.missing.get(metric, tr("Not scored yet.")))
        self._show_pull(picture, scores)

    def show_live(self, strategy: str) -> None:
        """Before there is a picture, only the prompt can be measured."""
        self._picture = None
        self.setHidden(self._session.studio.settings.hide_scores)
        session, fits = self._session, {}
        for each in STRATEGIES:
            if fit := session.studio.measurer.prompt_fit(session.metaphor.id, each):
                fits[each] = Picture(
                    id=each, metaphor="", suffix="png", width=0, height=0, scores=Scores({"prompt_fit": fit})
                )
        for metric, score_row in self.rows.items():
            score = fits[strategy].scores.measured.get(metric) if strategy in fits else None
            standing = standings(fits.values(), metric).get(strategy)
            score_row.show_score(score, standing, tr("Generate keeps the picture and scores it."))
        for widget in (self.pull, self.caption, self.author):
            widget.hide()

    def _show_caption(self, picture: Picture) -> None:
        """The designer's own words, else the model's, which come back when those are cleared."""
        seen, text, author = picture.scores.caption, picture.marks.caption, tr("by you")
        is_same = self._picture is not None and self._picture.id == picture.id
        starting_afresh = is_same and self.caption.hasFocus() and not self.caption.toPlainText()
        if not text and seen and seen.author != DESIGNER and not starting_afresh:
            text, author = seen.text, seen.author
        self.caption.show_text(text)
        self.caption.show()
        self.author.say(text and f"{tr('What a viewer sees')} · {author}")

    def _show_pull(self, picture: Picture, scores: Mapping[Metric, Score]) -> None:
        pull, reasoning = scores.get("literal_pull"), self._session.document.yardstick(picture)
        if pull and pull.value > 0:
            from cmig_studio.reasoning.builtin.pair import source_noun

            message = tr("Looks more like the {source} than the {target}.")
            self.pull.say(message.format(source=source_noun(reasoning), target=reasoning.target))
            self.pull.setToolTip(as_tip(f"{tr('Literal pull')} {pull.value:+.2f}\n{pull.model}"))
        else:
            self.pull.hide()

    def _write_caption(self, text: str) -> None:
        if self._picture:
            self._session.document.mark([self._picture.id], tr("Edit the caption"), "caption", caption=text)


def _verdict(score: Score | None, standing: Standing | None) -> str:
    if score is None:
        return "–"
    if standing is None or standing.of == 1:
        return f"{score.value:.2f}"
    text = tr("tie for #{rank}") if standing.tied else tr("#{rank} of {count}")
    return text.format(rank=standing.rank, count=standing.of)
