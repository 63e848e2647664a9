import base64
import io

import numpy as np
import pytest
from PIL import Image

from lmteach.plots.png import small_png


def stored(pixels):
    png = base64.b64decode(small_png(Image.fromarray(pixels)))
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def test_faint_fills_keep_their_colours_among_many_others():
    pixels = np.random.default_rng(0).integers(0, 256, (60, 60, 3), dtype=np.uint8)
    pixels[:10], pixels[10:20], pixels[20:30] = (239, 240, 242), (249, 240, 245), 255
    result = stored(pixels)
    assert np.array_equal(result[:30], pixels[:30])
    assert np.abs(result.astype(int) - pixels).max() < 64


@pytest.mark.parametrize("colours", [1, 3, 64])
def test_a_picture_with_few_colours_is_unchanged(colours):
    pixels = np.random.default_rng(1).integers(0, 256, (2, colours, 3), dtype=np.uint8)[[0, 0]]
    assert np.array_equal(stored(pixels), pixels)
