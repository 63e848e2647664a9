"""When run.py installs. That what it installs works is shown by these tests running at all."""

import pytest

import run


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """What pip is asked for, in a checkout whose environment exists and is empty."""
    python = tmp_path / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    for file in (python, python.with_name("pip"), tmp_path / "pyproject.toml"):
        file.touch()
    for name, value in {"ROOT": tmp_path, "VENV": tmp_path / ".venv", "PYTHON": python}.items():
        monkeypatch.setattr(run, name, value)
    asked = []
    monkeypatch.setattr(run, "succeeds", lambda *command: asked.append(command[-1]) or True)
    return asked


def test_it_installs_once_so_that_later_starts_need_no_network(installs):
    for testing in (False, False, True, True, False):
        run.set_up(testing)
    assert installs == [".", ".[test]"]


def test_it_installs_again_when_the_requirements_change(installs):
    run.set_up(testing=True)
    (run.ROOT / "pyproject.toml").write_bytes(b"new")
    run.set_up(testing=False)
    assert installs == [".[test]", "."]


def test_a_failed_installation_is_tried_again(installs, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="Check the network"):
        patch.setattr(run, "succeeds", lambda *command: False)
        run.set_up(testing=False)
    run.set_up(testing=False)
    assert installs == ["."]
