"""The projects that the designer can go back to."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from cmig_studio.core.errors import StudioError
from cmig_studio.core.i18n import tr
from cmig_studio.core.project import Metaphor
from cmig_studio.core.settings import Settings
from cmig_studio.storage import layout
from cmig_studio.storage.folder import ProjectFolder
from cmig_studio.studio.document import drafts_dir

RECENT_COUNT = 10


def with_most_recent(settings: Settings, path: Path) -> tuple[str, ...]:
    return tuple(dict.fromkeys((str(path), *settings.recent)))[:RECENT_COUNT]


def recent_projects(settings: Settings) -> list[tuple[Path, str]]:
    """The recent ones, then every other draft: nothing else leads to a project that has no name."""
    drafts = sorted(drafts_dir().glob("*"), reverse=True)
    paths = dict.fromkeys((*map(Path, settings.recent), *drafts))
    return [(path, _title(path)) for path in paths if (path / layout.PROJECT_FILE).is_file()]


def _title(path: Path) -> str:
    if path.parent != drafts_dir():
        return path.name
    folder, place, words = ProjectFolder(path, lambda _: None), layout.FOLDERS[Metaphor], ""
    with suppress(StudioError, IndexError):
        head = folder.read(layout.PROJECT_FILE, layout.ProjectFile)
        words = head.project.title or head.project.brief if head else ""
        first = folder.read(f"{place}/{folder.names_in(place)[0]}", Metaphor)
        words = words or (first.reasoning.text if first else "")
    day = datetime.fromtimestamp(path.stat().st_mtime).date()
    return tr("Draft of {day}: {words}").format(day=day, words=" ".join(words[:50].split()))
