"""Where each record lies in a project's folder, and the format's version."""

import msgspec
from msgspec import Struct

from cmig_studio.core.errors import BadInput
from cmig_studio.core.files import compact_json
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture, Ticket
from cmig_studio.core.project import Metaphor, Project, Version

FORMAT = 1
PROJECT_FILE = "project.cmig"
BACKUP_FOLDER = "backup"
SET_ASIDE_FOLDER = "set-aside"
ANNEX_FOLDER = "research"
ANNEX_NAME = r"(haicf|experiment|trials|study|answers)(-[0-9a-z]{1,40})?\.json"
MAX_RECORD_BYTES = 20_000_000
# A picture's record repeats the prompt, the style and the meaning, and must still be small enough to read.
MAX_EDITED_BYTES = MAX_RECORD_BYTES // 10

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


def check_readable(record: Struct, limit: int) -> None:
    """Refuses what could be written but not read again, which would take its last good copy with it."""
    data = compact_json(record)
    if len(data) > limit:
        message = tr("That is more text than the limit of {size} MB. Shorten it.")
        raise BadInput(message.format(size=limit // 1_000_000))
    try:
        msgspec.json.decode(data, type=type(record))
    except msgspec.DecodeError as error:
        raise BadInput(tr("Not saved: {cause}").format(cause=error)) from None


def record_name(record: Record) -> str:
    return PROJECT_FILE if isinstance(record, Project) else f"{FOLDERS[type(record)]}/{record.id}.json"


def image_name(picture: Picture) -> str:
    return f"{FOLDERS[Picture]}/{picture.id}.{picture.suffix}"
