import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import lmteach as lt

NAMES = list(lt.datasets().index)


def test_every_file_is_listed():
    files = (Path(lt.__file__).parent / "data" / "tables").glob("*.csv")
    assert sorted(file.stem for file in files) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_description_matches_table(name):
    table, about = lt.load(name), lt.datasets(name)
    described = []
    for entry in about.columns:
        first, _, last = entry.partition(" … ")
        described += list(table.loc[:, first : last or first])
    assert described == list(table)
    assert len(table) == about.rows
    assert table.notna().all().all() or name == "penguins"
    assert all(
        dtype.kind in "if" or isinstance(dtype, pd.CategoricalDtype) for dtype in table.dtypes
    )
    assert about.source in repr(about) and about.licence in repr(about)


def test_values_agree_with_r():
    assert lt.load("cars").mean().tolist() == pytest.approx([15.4, 42.98])
    means = lt.load("warpbreaks").groupby("tension", observed=True)["breaks"].mean()
    assert means.tolist() == pytest.approx([36.38889, 26.38889, 21.66667])
    assert lt.load("hills").loc["Knock Hill", "time"] == 78.65


def test_each_load_is_a_fresh_copy():
    cars = lt.load("cars")
    cars.loc[0, "dist"] = -1
    assert lt.load("cars").loc[0, "dist"] == 2


@pytest.mark.parametrize(
    ("name", "advice"),
    [("ToothGrowth", "toothgrowth"), ("stars", "stars_cyg"), ("a.csv", "read_data"), ("?", "oats")],
)
def test_unknown_name_gets_advice(name, advice):
    with pytest.raises(lt.LmteachError, match=advice):
        lt.load(name)


def test_description_is_escaped():
    assert "(&gt;= 2)" in lt.datasets("oxboys")._repr_html_()


def test_loading_imports_nothing_heavy():
    code = "import sys, lmteach; lmteach.load('cars'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"matplotlib", "sympy", "scipy", "openpyxl", "IPython"} & set(loaded)
