"""What a picture's file says about itself, and what our copies say. All that is read here is only data."""

import base64
import re
from contextlib import suppress
from itertools import dropwhile
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct

from cmig_studio.core.picture import MAX_SEED, Recipe
from cmig_studio.core.project import Id
from cmig_studio.core.reasoning import Reasoning
from cmig_studio.export.parameters import MAX_LENGTH, Parameters, read_parameters

if TYPE_CHECKING:
    from PIL import Image

# The keyword of our own PNG chunk. Other formats carry the same JSON in XMP.
CHUNK = "cmig-studio"
MAX_CHUNK_BYTES = 2_000_000
SOURCE_TYPES = "http://cv.iptc.org/newscodes/digitalsourcetype/"
USER_COMMENT, EXIF_FOLDER, CAMERA_MAKE = 0x9286, 0x8769, 0x010F

# IPTC's terms for a picture that a model made, in whole or in part.
AiLabel = Literal["", "trainedAlgorithmicMedia", "compositeWithTrainedAlgorithmicMedia"]
MADE_BY_AI: AiLabel = "trainedAlgorithmicMedia"
EDITED_WITH_AI: AiLabel = "compositeWithTrainedAlgorithmicMedia"


class Lineage(Struct, frozen=True):
    """All that a working copy needs to reopen its reasoning. It holds no note."""

    metaphor: Id
    recipe: Recipe
    reasoning: Reasoning


class Embedded(Struct, frozen=True):
    lineage: Lineage | None = None
    parameters: Parameters | None = None
    stars: int = 0
    ai_label: AiLabel = ""
    from_camera: bool = False


def read_embedded(data: bytes) -> Embedded:
    from cmig_studio.core import imaging

    with imaging.opened(data) as image:
        is_png = image.format == "PNG"
        if is_png and _has_late_metadata(data):
            image.load()
        texts = {key: value for key, value in image.info.items() if isinstance(value, str)}
        packet = image.info.get("xmp") or b""
        # Asked for EXIF that it has not met, Pillow decodes a whole PNG to look for it.
        has_exif = "exif" in image.info or not is_png
        tags, comment = (imaging.exif_tags(image), _user_comment(image)) if has_exif else ({}, "")
    xmp = packet.decode(errors="replace") if isinstance(packet, bytes) else str(packet)
    lineage = _lineage(texts.get(CHUNK, ""), xmp)
    label = _declared_label(data)
    shared = texts.get("parameters") or texts.get("invokeai_metadata") or ""
    parameters = read_parameters(shared) or read_parameters(comment, strict=True) or _midjourney(texts)
    # Our own copies state their label, so their `parameters` alone imply none: a sketch has those too.
    if not (label or lineage) and (parameters or "class_type" in texts.get("prompt", "")):
        label = MADE_BY_AI
    rating = _property(xmp, "xmp:Rating")
    stars = int(rating) if rating in tuple("12345") else 0
    return Embedded(lineage, parameters, stars, label, CAMERA_MAKE in tags)


def write_xmp(label: AiLabel, stars: int = 0, lineage: bytes = b"") -> bytes:
    properties = {
        "Iptc4xmpExt:DigitalSourceType": label and SOURCE_TYPES + label,
        "xmp:Rating": str(stars or ""),
        "cmig:Lineage": base64.b64encode(lineage).decode(),
    }
    body = "".join(f"<{name}>{value}</{name}>" for name, value in properties.items() if value)
    if not body:
        return b""
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about=""'
        ' xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:cmig="urn:cmig-studio:1:"'
        f' xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">{body}'
        '</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>'
    ).encode()


def _has_late_metadata(png: bytes) -> bool:
    from cmig_studio.core.imaging import png_chunks

    kinds = dropwhile(b"IDAT".__ne__, (kind for kind, _ in png_chunks(png)))
    return any(kind in (b"tEXt", b"iTXt", b"zTXt", b"eXIf") for kind in kinds)


def _property(xmp: str, name: str) -> str:
    """A simple property, as an element or an attribute. No XML parser sees a stranger's entities."""
    found = re.search(rf"""{name}(?:>([^<]*+)|="([^"]*+)|='([^']*+))""", xmp)
    return found[found.lastindex or 0].strip() if found else ""


def _lineage(chunk: str, xmp: str) -> Lineage | None:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        stored = chunk.encode() or base64.b64decode(_property(xmp, "cmig:Lineage"))
        if len(stored) <= MAX_CHUNK_BYTES:
            lineage = msgspec.json.decode(stored, type=Lineage)
            return lineage if (lineage.recipe.seed or 0) <= MAX_SEED else None
    return None


def _declared_label(data: bytes) -> AiLabel:
    """XMP and Content Credentials both spell out IPTC's address for the term."""
    labels = (EDITED_WITH_AI, MADE_BY_AI)
    return next((label for label in labels if f"digitalsourcetype/{label}".encode() in data), "")


def _midjourney(texts: dict[str | tuple[int, int], str]) -> Parameters | None:
    prompt, mark, _ = texts.get("Description", "")[:MAX_LENGTH].rpartition("Job ID:")
    return Parameters(prompt.strip(), "Midjourney") if mark else None


def _user_comment(image: "Image.Image") -> str:
    """Where JPEG, WebP and AVIF files keep their `parameters`."""
    from cmig_studio.core import imaging

    comment = imaging.exif_tags(image, EXIF_FOLDER).get(USER_COMMENT)
    if not isinstance(comment, bytes):
        return comment if isinstance(comment, str) else ""
    code, text = comment[:8], comment[8:]
    if code != b"UNICODE\0":
        return text.decode(errors="replace").strip("\0")
    # Tools disagree on the byte order, which the zero halves of the Latin letters give away.
    order = "be" if text[::2].count(0) >= text[1::2].count(0) else "le"
    return text.decode(f"utf-16-{order}", errors="replace").strip("\0")
