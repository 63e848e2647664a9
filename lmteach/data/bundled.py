"""The tables that come with the course, and what is known about each."""

import tomllib
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from html import escape
from pathlib import Path
from typing import overload

import pandas as pd

from ..errors import LmteachError
from ..text import counted

_HERE = Path(__file__).parent


@dataclass(frozen=True, repr=False)
class Dataset:
    """The description of one table: what its columns mean, and whom to credit."""

    name: str
    title: str
    about: str
    suits: str
    rows: int
    source: str
    taken_from: str
    licence: str
    columns: dict[str, str]
    levels: dict[str, list[str | int]] = field(default_factory=dict)
    labels: str | None = None

    @property
    def credit(self) -> str:
        """The publication, the package the table was taken from, and that package's licence."""
        return f"Source: {self.source}. Taken from {self.taken_from}. Licence: {self.licence}."

    def __repr__(self) -> str:
        width = max(map(len, self.columns))
        heading = f"{self.name}: {self.title} ({counted(self.rows, 'row')})"
        columns = [f"  {name:{width}}  {meaning}" for name, meaning in self.columns.items()]
        return "\n".join([heading, self.about, *columns, self.credit])

    def _repr_html_(self) -> str:
        columns = "".join(
            f"<li><code>{escape(name)}</code>: {escape(meaning)}</li>"
            for name, meaning in self.columns.items()
        )
        return (
            f"<p><strong>{escape(self.title)}</strong> (<code>{self.name}</code>, "
            f"{counted(self.rows, 'row')}). {escape(self.about)}</p>"
            f"<ul>{columns}</ul><p><small>{escape(self.credit)}</small></p>"
        )


def load(name: str) -> pd.DataFrame:
    """A fresh copy of one of the course's tables, with its factors as Categoricals.

    >>> list(load("warpbreaks")["tension"].cat.categories)
    ['L', 'M', 'H']
    """
    about = _find(name)
    path = _HERE / "tables" / f"{about.name}.csv"
    table = pd.read_csv(path, encoding="utf-8", index_col=about.labels)
    for column, levels in about.levels.items():
        table[column] = pd.Categorical(table[column], categories=levels or None)
    return table


@overload
def datasets() -> pd.DataFrame: ...
@overload
def datasets(name: str) -> Dataset: ...
def datasets(name: str | None = None) -> pd.DataFrame | Dataset:
    """The list of the course's tables or, given a name, that table's description.

    >>> datasets().loc["cars", "title"]
    'Speed and stopping distance of cars'
    >>> datasets("cars").columns
    {'speed': 'speed, mph', 'dist': 'stopping distance, ft'}
    """
    if name is not None:
        return _find(name)
    listing = {
        about.name: {
            "title": about.title,
            "rows": about.rows,
            "suits": about.suits,
            "columns": "; ".join(f"{column}: {text}" for column, text in about.columns.items()),
            "source": about.source,
        }
        for about in _catalogue().values()
    }
    return pd.DataFrame.from_dict(listing, orient="index")


@cache
def _catalogue() -> dict[str, Dataset]:
    entries = tomllib.loads((_HERE / "catalogue.toml").read_text(encoding="utf-8"))
    return {name: Dataset(name, **entry) for name, entry in entries.items()}


def _find(name: str) -> Dataset:
    if isinstance(name, pd.DataFrame):
        raise LmteachError('That is a table already. Give the name of one, such as "cars".')
    catalogue, name = _catalogue(), str(name)
    if name in catalogue:
        return catalogue[name]
    close = get_close_matches(name.lower(), catalogue, n=1)
    close += [known for known in catalogue if name and name.lower() in known]
    if Path(name).suffix:
        advice = f"To read a file of your own, use lt.read_data({name!r})."
    elif close:
        advice = f"Did you mean {close[0]!r}? lt.datasets() lists them all."
    else:
        advice = f"It has {', '.join(catalogue)}."
    raise LmteachError(f"The course has no table called {name!r}. {advice}")
