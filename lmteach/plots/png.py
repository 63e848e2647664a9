"""A picture as a small PNG, for a notebook to store."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from PIL import Image

EXACT = 64  # the commonest colours, which are those of the fills and the lines
APPROXIMATE = 112  # for the rest, which are mostly at blended edges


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
    small, stored = Image.fromarray(index), BytesIO()
    small.putpalette(palette)
    small.save(stored, "png", optimize=True)
    return b64encode(stored.getvalue()).decode("ascii")
