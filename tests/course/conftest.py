import pytest

from tests.course.samples import chapter, save


@pytest.fixture
def source(tmp_path):
    """A course of two chapters."""
    folder = tmp_path / "Zoë's lectures"
    save(folder / "01-first.ipynb", chapter("First"))
    save(folder / "02-second.ipynb", chapter("Second"))
    return folder


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cours d'été #1"
