"""Making a picture small enough for a model.

Pillow works in a thread, and releases the interpreter lock.
"""

from io import BytesIO

from PIL import Image, ImageOps

from ...model.errors import Code, StewardError

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP")
_MOST_PIXELS = 40_000_000
_QUALITY = 80


def scaled(data: bytes, longest: int) -> tuple[bytes, tuple[int, int]]:
    """Return a JPEG and its size. It is always encoded anew, which drops a photo's GPS position."""
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as source:
            source.draft(None, (longest, longest))
            if source.width * source.height > _MOST_PIXELS:
                raise StewardError(Code.LIMIT, "The picture is too large to scale.")
            image = ImageOps.exif_transpose(source).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as err:
        raise StewardError(
            Code.FAILED, f"What came back is not a picture in {', '.join(_FORMATS)}."
        ) from err
    image.thumbnail((longest, longest))
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    flat.save(jpeg := BytesIO(), "JPEG", quality=_QUALITY)
    return jpeg.getvalue(), flat.size
