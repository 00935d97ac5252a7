"""A picture's three forms: the original, a working copy and a client copy."""

from typing import Literal

from msgspec.structs import replace

from cmig_studio.core.files import compact_json
from cmig_studio.export.item import Item, ai_label
from cmig_studio.export.metadata import CHUNK, Lineage, write_xmp
from cmig_studio.export.parameters import write_parameters

Form = Literal["client", "working", "original"]


def copy_of(item: Item, form: Form) -> bytes:
    """Always in the format that the picture is stored in."""
    from cmig_studio.core import imaging
    from cmig_studio.export.containers import Labels, repack

    picture, data = item.picture, imaging.file_bytes(item.image)
    if form == "original":
        return data
    label = ai_label(replace(item, image=data))
    if form == "client":
        labels = Labels(write_xmp(label))
    else:
        lineage = compact_json(Lineage(picture.metaphor, picture.recipe, item.reasoning))
        parameters, stars = write_parameters(picture), picture.marks.stars
        if picture.suffix == "png":
            labels = Labels(write_xmp(label, stars), parameters, {CHUNK: lineage.decode()})
        else:
            labels = Labels(write_xmp(label, stars, lineage), parameters)
    return repack(data, labels)
