import base64
import io
import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import lmteach as lt


def test_alt_text_reaches_the_image():
    fig, _ = lt.plots.figure('A "quoted" <b>', columns=2)
    data, metadata = fig._repr_mimebundle_()
    assert data["text/html"].startswith('<img alt="A &quot;quoted&quot; &lt;b&gt;"')
    assert data["text/plain"] == '<Figure: A "quoted" <b>>'
    assert metadata["image/png"]["alt"] == 'A "quoted" <b>'


def test_a_figure_needs_a_description():
    with pytest.raises(lt.LmteachError, match="what the figure shows"):
        lt.plots.figure(2)


def test_stored_pictures_are_small_and_settings_are_untouched():
    before = dict(dict.items(matplotlib.rcParams))
    fig = lt.lm("dist ~ speed", lt.load("cars")).plot()
    png = base64.b64decode(fig._repr_mimebundle_()[0]["image/png"])
    assert len(png) < 80_000
    assert Image.open(io.BytesIO(png)).convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert dict(dict.items(matplotlib.rcParams)) == before


def test_a_notebook_shows_each_figure_once():
    script = """
import lmteach as lt, nbformat
from nbclient import NotebookClient
cells = [
    "import lmteach as lt; fit = lt.lm('dist ~ speed', lt.load('cars'))",
    "lt.plots.fitted_curve(fit)",
    "import matplotlib.pyplot as plt; _, ax = plt.subplots(); lt.plots.fitted_curve(fit, ax=ax)",
    "_, ax = plt.subplots(); lt.plots.fitted_curve(fit, ax=ax); ax.grid()",
    "lt.plots.fitted_curve(fit)",
]
book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
for cell in NotebookClient(book).execute().cells[1:]:
    print([out.data["text/html"][:25] for out in cell.outputs if "data" in out])
"""
    shown = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8")
    assert shown.splitlines() == ["""['<img alt="The fitted mean']"""] * 4


def test_users_axes_are_drawn_on():
    fit, fig = lt.lm("dist ~ speed", lt.load("cars")), Figure()
    axes = fig.subplots(2, 2)
    assert fit.plot(ax=axes) is fig
    assert all(ax.collections for ax in axes.flat)
    with pytest.raises(lt.LmteachError, match="needs 4"):
        fit.plot(ax=axes[0, 0])


def test_matrix_shows_entries_and_labels():
    table = pd.DataFrame({"a": [1, 1e-17], "b": [-0.25, np.nan]}, index=["u", "v"])
    (ax,) = lt.plots.matrix(table).axes
    assert [text.get_text() for text in ax.texts] == ["1", "−0.25", "0", "NaN"]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["u", "v"]


def test_a_tall_matrix_is_thinned_and_says_so():
    (ax,) = lt.plots.matrix(np.ones((60_000, 2))).axes
    assert ax.images[0].get_array().shape == (600, 2)
    assert "of 60,000 × 2" in ax.get_xlabel()


@pytest.mark.parametrize("bad", [[], "X", pd.DataFrame({"g": ["a"]}), np.ones((2, 2, 2))])
def test_matrix_refuses_what_is_no_matrix(bad):
    with pytest.raises(lt.LmteachError, match="numbers"):
        lt.plots.matrix(bad)
