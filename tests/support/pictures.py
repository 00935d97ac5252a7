"""Picture files as cameras and other tools write them."""

import io
from pathlib import Path

from PIL import Image, PngImagePlugin

SECRET = "PRIVATE-REMARK"
FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "AVIF", "HEIF")


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def png_with(texts, colour="teal"):
    chunks = PngImagePlugin.PngInfo()
    for key, text in texts.items():
        chunks.add_text(key, text)
    return saved(Image.new("RGB", (48, 32), colour), pnginfo=chunks)


def photograph(kind):
    """Stored on its side, with a remark in all its metadata. Upright, it is 64 by 128 and black above."""
    if kind == "HEIF":
        return (Path(__file__).parent / "turned.heic").read_bytes()
    photo, exif, chunks = Image.new("RGB", (128, 64), "white"), Image.Exif(), PngImagePlugin.PngInfo()
    photo.paste("black", (0, 0, 64, 64))
    exif.update({0x0112: 6, 0x010F: "Camera", 0x010E: SECRET})
    chunks.add_text("Comment", SECRET)
    xmp = f"<x:xmpmeta>{SECRET}</x:xmpmeta>".encode()
    return saved(photo, kind, exif=exif, xmp=xmp, comment=SECRET, pnginfo=chunks) + SECRET.encode() * (
        kind != "AVIF"
    )
