"""A rater's page: one file that holds its pictures, and nothing that tells how they were made."""

import base64
import io
import json
from pathlib import Path
from string import Template

from PIL import Image

from cmig_studio.core import imaging
from cmig_studio.core.i18n import language, tr
from cmig_studio.core.paths import resource
from cmig_studio.research.study import PROTOTYPE_SCALE, TOPS, Study
from cmig_studio.services.keys import redact

SIDE = 1024


def anonymous(picture: Path | bytes) -> str:
    """The pixels alone, at one size and in one format: even a client copy's label would name its maker."""
    image = imaging.decode(picture, SIDE)
    scale = SIDE / max(image.size)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    file = io.BytesIO()
    image.resize(size, Image.Resampling.LANCZOS).save(file, "JPEG", quality=88, subsampling=0)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def render(study: Study, rater: int, images: dict[str, str]) -> bytes:
    items = [
        {
            "code": code,
            "sentence": redact(subject.sentence),
            "image": images.get(subject.picture),
            "properties": [(redact(name), probability) for name, probability in subject.properties],
        }
        for code, card in study.cards.items()
        if card.rater == rater and (subject := study.subjects[card.subject])
    ]
    data = {"rater": rater, "words": _words(rater), "scales": _scales(), "items": items}
    template, style, script = (
        resource("study", f"page.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "css", "js")
    )
    # No text can then end the element that holds it.
    inert = json.dumps(data).replace("<", "\\u003c")
    tag = language().replace("_", "-")
    return Template(template).substitute(style=style, script=script, data=inert, language=tag).encode()


def _scales() -> list[dict[str, object]]:
    steps = [tr("Poor"), tr("Fair"), tr("Good"), tr("Excellent")]
    questions = {
        "appropriateness": (tr("Appropriateness"), tr("Does the picture convey what the metaphor means?")),
        "visual_quality": (tr("Visual quality"), tr("Is it clear and well composed, with no obvious flaws?")),
        "creativity": (tr("Creativity"), tr("Is it fresh and insightful, beyond the obvious picture?")),
        PROTOTYPE_SCALE: (
            tr("How well do these properties convey what the metaphor means?"),
            tr("1 is not at all, and 10 is completely."),
        ),
    }
    return [
        {
            "name": name,
            "title": title,
            "hint": hint,
            "steps": [""] * TOPS[name] if name == PROTOTYPE_SCALE else steps,
            "pictures": name != PROTOTYPE_SCALE,
        }
        for name, (title, hint) in questions.items()
    ]


def _words(rater: int) -> dict[str, str]:
    return {
        "title": tr("Rating metaphors"),
        "rater": tr("Rater {number}").format(number=rater),
        "welcome": tr("What do you see?"),
        "about": tr(
            "There are {count} questions, about {minutes} min in all. Read each metaphor, then rate what is "
            "shown with it. There are no right answers."
        ),
        "kept": tr(
            "Your answers stay in this browser, so you can stop and come back. Nothing is sent: at the end "
            "you save a small file, and send it to the person who asked you."
        ),
        "start": tr("Start"),
        "place": tr("{number} of {count}"),
        "picture": tr("The picture to rate"),
        "properties": tr("Properties, and how typical each is"),
        "comment": tr("Comment (optional)"),
        "keys": tr("Number keys answer, Enter goes on, and Shift+Enter goes back."),
        "keysTen": tr("Number keys answer, with 0 for 10. Enter goes on."),
        "back": tr("Back"),
        "next": tr("Next"),
        "finish": tr("Finish"),
        "done": tr("Thank you"),
        "unfinished": tr("Not quite finished"),
        "tally": tr(
            "You have answered {number} of {count}. Save the file, and send it to whoever asked you."
        ),
        "resume": tr("Go to the first unanswered"),
        "review": tr("Look through again"),
        "save": tr("Save my answers"),
        "saved": tr("Look for {name} among your downloads."),
        "text": tr("Can't save a file here? Copy the answers into a message."),
        "forgetful": tr("This browser won't keep your answers. Save them before you close the page."),
    }
