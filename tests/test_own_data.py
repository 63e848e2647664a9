"""Chapter 18 works as a template, and what it says of statsmodels is so."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import lmteach as lt
from lmteach.course.editions import student_edition

CHAPTER = nbformat.read(Path(__file__).parents[1] / "notebooks/18-your-own-data.ipynb", 4)
PROSE = "\n".join(cell.source for cell in CHAPTER.cells if cell.cell_type == "markdown")


def run(settings=None):
    """The names left by the student's edition. Given settings replace the example's own cells."""
    names = {}
    for cell in student_edition(CHAPTER).cells:
        if cell.cell_type != "code":
            continue
        if settings and cell.id == "settings":
            names |= settings
        elif not (settings and "example only" in cell.source.partition("\n")[0].lower()):
            exec(cell.source, names)
    return names


@pytest.mark.parametrize(
    ("table", "formula", "family"),
    [
        ("chickwts", "weight ~ feed", "gaussian"),
        ("endometrial", "HG ~ NV + PI + EH", "binomial"),
        ("doctors", "y ~ smoke + factor(age) + offset(log(n))", "quasipoisson"),
        ("womenlf", "partic ~ hincome + children", "multinomial"),
        ("food_expenditure", "food / income ~ income + persons", "beta"),
    ],
)
def test_the_template_runs_on_another_file(tmp_path, table, formula, family):
    file, data = tmp_path / "mine.csv", lt.load(table)
    data.to_csv(file, index=False)
    names = run({"file": file, "options": {}, "formula": formula, "family": family, "link": None})
    gap = names["fit"].fitted - lt.glm(formula, data, family).fitted  # matched by label
    assert_allclose(gap, 0, atol=1e-6)
    assert {"lower", "upper"} <= set(names["effects"])


def test_counts_with_an_exposure_are_plotted_as_rates(tmp_path):
    file, data = tmp_path / "mine.csv", lt.load("doctors")
    data.to_csv(file, index=False)
    formula = "y ~ age + smoke + offset(log(n))"
    names = run(
        {"file": file, "options": {}, "formula": formula, "family": "poisson", "link": None}
    )
    (points,) = names["draw"](names["model"]).axes[0].collections
    assert_allclose(points.get_offsets(), np.column_stack([data["age"], data["y"] / data["n"]]))


def test_the_example_agrees_with_r_and_with_the_statsmodels_code_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ours, theirs = run(), {}
    ours["folder"].cleanup()
    exec(re.search(r"`(data\.to_csv.*?)`", PROSE)[1], ours)
    (block,) = re.findall(r"(?s)```python\n(.*?)```", PROSE)
    exec(block, theirs)

    fit, peer = ours["fit"], theirs["fit"]
    assert_allclose([peer.params, peer.bse], [fit.coef, fit.se], rtol=1e-4)
    _, normal, profile = ours["intervals"].values()
    assert_allclose(normal, peer.conf_int().iloc[1], rtol=1e-4)
    assert_allclose(profile, [0.31497578, 0.7369451], rtol=1e-4)  # R 4.2's confint


@pytest.mark.parametrize(
    ("family", "table", "formula"),
    [
        ("Gaussian", "cars", "dist ~ speed"),
        ("binomial", "endometrial", "HG ~ PI + EH"),
        ("Poisson", "warpbreaks", "breaks ~ wool"),
        ("negative binomial", "warpbreaks", "breaks ~ wool"),
        ("multinomial", "womenlf", "partic ~ hincome"),
    ],
)
def test_the_table_of_statsmodels_calls_gives_our_fits(family, table, formula):
    data = lt.load(table)
    fit = lt.glm(formula, data, family.lower().replace(" ", "_"))
    if family == "multinomial":
        data["partic"] = data["partic"].cat.codes
    call = re.search(rf"^\| {family} \|.*\| `(smf\..*)` \|$", PROSE, re.MULTILINE)[1]
    peer = eval(call, {"sm": sm, "smf": smf, "f": formula, "d": data}).fit()
    assert_allclose(peer.params[: len(fit.coef)], fit.coef, rtol=1e-3)
    if family == "negative binomial":
        assert peer.params["alpha"] == pytest.approx(1 / fit.k, rel=1e-3)


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_statsmodels_has_the_conventions_that_the_chapter_lists():
    cars = lt.load("cars")
    cars = cars.assign(twice=2 * cars["speed"], far=np.where(cars["dist"] > 40, "yes", "no"))

    shortest = lt.lm("dist ~ speed + twice", cars).solutions.minimum_norm
    assert_allclose(smf.ols("dist ~ speed + twice", cars).fit().params, shortest)

    models_no = smf.glm("far ~ speed", cars, family=sm.families.Binomial()).fit()
    assert_allclose(models_no.params, -lt.glm("far ~ speed", cars, "binomial").coef, rtol=1e-5)

    squared = smf.ols("dist ~ I(speed**2)", cars).fit()
    assert squared.aic == pytest.approx(lt.lm("dist ~ I(speed^2)", cars).aic - 2)

    quasi = smf.glm("dist ~ speed", cars, family=sm.families.Poisson()).fit(scale="X2")
    assert_allclose(quasi.bse, lt.glm("dist ~ speed", cars, "quasipoisson").se, rtol=1e-4)

    with pytest.warns(UserWarning, match="alpha"):
        assert sm.families.NegativeBinomial().alpha == 1
