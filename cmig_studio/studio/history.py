"""The versions of a metaphor: naming one, going back to one, and branching from a picture."""

from msgspec.structs import replace

from cmig_studio.core.errors import BadInput
from cmig_studio.core.i18n import tr
from cmig_studio.core.picture import Picture
from cmig_studio.core.project import Version
from cmig_studio.studio.document import Document


def version_titles(versions: list[Version]) -> dict[str, str]:
    """By id, for the versions of one metaphor."""
    return {
        version.id: version.name or tr("Version {number}").format(number=number)
        for number, version in enumerate(versions, 1)
    }


def name_version(document: Document, version: Version, name: str) -> None:
    document.commit(tr("Name the version"), {version.id: replace(version, name=name)}, "name")


def go_back(document: Document, version: Version) -> None:
    """Makes it the working reasoning. What was there becomes a version first, so that it outlasts Undo."""
    with document.lock:
        working = document.metaphor(version.metaphor).reasoning
        if working.text.strip() or working.domains:
            document.pin_version(version.metaphor)
        label = tr("Go back to a version")
        document.change_metaphor(
            version.metaphor, label, reasoning=version.reasoning, base=version.id, trashed=False
        )


def branch_from(document: Document, picture: Picture) -> None:
    version = document.version(picture.version)
    if version is None:
        raise BadInput(tr("This picture came with no reasoning to go back to."))
    go_back(document, version)
