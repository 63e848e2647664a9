import pytest


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """One JupyterLab, in a window the size of a slide, for all the tests of a file."""
    from tests.browser.lab import open_lab

    with open_lab(tmp_path_factory.mktemp("lab"), has_touch=True) as lab:
        yield lab
