"""Where each record lies in a project's folder, and the format's version."""

from msgspec import Struct

from cmig_studio.core.picture import Picture, Ticket
from cmig_studio.core.project import Metaphor, Project, Version

FORMAT = 1
PROJECT_FILE = "project.cmig"
BACKUP_FOLDER = "backup"
SET_ASIDE_FOLDER = "set-aside"
ANNEX_FOLDER = "research"
ANNEX_NAME = r"(haicf|experiment|trials|study|answers)(-[0-9a-z]{1,40})?\.json"
MAX_RECORD_BYTES = 20_000_000

Record = Project | Metaphor | Version | Picture | Ticket
FOLDERS: dict[type, str] = {
    Metaphor: "metaphors",
    Version: "versions",
    Picture: "images",
    Ticket: "pending",
}


class FormatMark(Struct):
    format: int


class ProjectFile(FormatMark):
    project: Project


def record_name(record: Record) -> str:
    return PROJECT_FILE if isinstance(record, Project) else f"{FOLDERS[type(record)]}/{record.id}.json"


def image_name(picture: Picture) -> str:
    return f"{FOLDERS[Picture]}/{picture.id}.{picture.suffix}"
