"""Pictures come out upright, in sRGB and on white."""

import io

import pytest
from PIL import Image, ImageCms

from cmig_studio.core import imaging
from cmig_studio.core.errors import BadInput


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_a_rotated_photograph_stands_upright(kind):
    photo, exif = Image.new("RGB", (64, 32), "white"), Image.Exif()
    photo.paste("black", (0, 0, 32, 32))
    exif[0x0112] = 6
    data = saved(photo, kind, exif=exif)
    header, upright = imaging.inspect(data), imaging.decode(data)
    assert (header.width, header.height) == upright.size == (32, 64)
    assert upright.getpixel((16, 8))[0] < 30 < 225 < upright.getpixel((16, 56))[0]


@pytest.mark.parametrize(
    ("image", "kind", "pixel"),
    [
        (Image.new("RGBA", (4, 4), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("LA", (4, 4), (0, 0)), "PNG", (255, 255, 255)),
        (Image.new("I;16", (4, 4), 128 * 257), "PNG", (128, 128, 128)),
        (Image.new("I;16B", (4, 4), 128 * 257), "TIFF", (128, 128, 128)),
        (Image.new("CMYK", (4, 4), (0, 255, 255, 0)), "TIFF", (255, 0, 0)),
    ],
)
def test_every_mode_becomes_rgb(image, kind, pixel):
    assert imaging.decode(saved(image, kind)).getpixel((0, 0)) == pixel


def test_a_colour_profile_is_applied():
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    red, blue = profile.index(b"rXYZ"), profile.index(b"bXYZ")
    profile[red : red + 4], profile[blue : blue + 4] = b"bXYZ", b"rXYZ"
    data = saved(Image.new("RGB", (4, 4), "red"), icc_profile=bytes(profile))
    assert imaging.decode(data).getpixel((0, 0)) == (0, 0, 255)


@pytest.mark.parametrize("data", [b"", b"<svg/>", saved(Image.effect_noise((64, 64), 50))[:-200]])
def test_a_broken_file_is_refused(data):
    with pytest.raises(BadInput, match="damaged"):
        imaging.inspect(data)


def test_a_picture_past_the_limit_is_refused_undecoded():
    with pytest.raises(BadInput, match="megapixels"):
        imaging.inspect(saved(Image.new("1", (12_000, 11_000))))
