"""A picture as a small PNG, for a notebook to store."""

from base64 import b64encode
from html import escape
from io import BytesIO

import numpy as np
from PIL import Image

EXACT = 64  # the commonest colours, which are those of the fills and the lines
APPROXIMATE = 112  # for the rest, which are mostly at blended edges


def stored(picture: Image.Image, alt: str, width: int) -> dict[str, str]:
    """What a notebook stores. JupyterLab gives a bare PNG no alt text, so there is HTML too."""
    png = small_png(picture)
    html = f'<img alt="{escape(alt)}" width="{width}" src="data:image/png;base64,{png}">'
    return {"text/html": html, "image/png": png}


def small_png(picture: Image.Image) -> str:
    """The picture with few colours, in base64, and about a third of its full size.

    Pillow's palette covers the range of colours but ignores their areas, so alone it would
    merge a faint fill with some other pale colour. The commonest are therefore kept exactly.
    """
    picture = picture.convert("RGB")
    rough = picture.quantize(APPROXIMATE, Image.Quantize.MAXCOVERAGE)
    index, palette = np.array(rough), rough.getpalette() or []
    pixels = np.asarray(picture.convert("RGBX")).view(np.uint32)[..., 0]  # one number for each
    colours, areas = np.unique(pixels, return_counts=True)
    for colour in colours[np.argsort(areas, kind="stable")[-EXACT:]]:
        index[pixels == colour] = len(palette) // 3
        palette += colour.tobytes()[:3]
    small, file = Image.fromarray(index), BytesIO()
    small.putpalette(palette)
    small.save(file, "png")
    return b64encode(file.getvalue()).decode("ascii")
