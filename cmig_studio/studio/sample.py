"""The sample project, made afresh by the built-in reasoner and the sketch generator."""

import shutil
from pathlib import Path

from cmig_studio.core.i18n import tr
from cmig_studio.core.project import Note
from cmig_studio.core.settings import Settings
from cmig_studio.core.task import Task
from cmig_studio.studio import edits
from cmig_studio.studio.history import name_version
from cmig_studio.studio.studio import Studio

# These are in English whatever the window's language, since that is what the built-in reasoner reads.
BRIEF = "The housing market is shutting out first-time buyers"
METAPHORS = ("Savings are an umbrella", "A mortgage is a cage", "The housing market is a bubble")
STYLE = "Editorial, two-colour"
# The attribute that the last metaphor's second version adds.
AFTERTHOUGHT = "floating"


def make_sample(task: Task | None = None) -> Path:
    """The folder of a new draft. The default settings keep it free, offline and the same for everyone."""
    with Studio(None, Settings()) as studio:
        try:
            _fill(studio, task or Task())
            studio.document.save()
        except BaseException:
            studio.close()
            shutil.rmtree(studio.document.path, ignore_errors=True)
            raise
        return studio.document.path


def _fill(studio: Studio, task: Task) -> None:
    document, title = studio.document, tr("Sample project")
    document.change_project(title, title=title, brief=BRIEF)
    studio.set_look(style=STYLE)
    for done, text in enumerate(METAPHORS, 1):
        task.check()
        metaphor = studio.add(studio.analyze(text, task=task))
        studio.generate(metaphor.id)
        task.report(done / (len(METAPHORS) + 1))
    name_version(document, document.pin_version(metaphor.id), tr("First reading"))
    studio.edit(metaphor.id, edits.keep_attribute(AFTERTHOUGHT))
    pick, *_ = studio.generate(metaphor.id)
    name_version(document, document.pin_version(metaphor.id), tr("Lighter, about to drift away"))
    note = Note(tr("The one for the cover: it still reads at thumbnail size."), for_client=True)
    document.mark([pick.id], title, flag="pick", stars=4, note=note)
    task.check()
