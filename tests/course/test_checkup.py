import json
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import yaml

import lmteach as lt
from lmteach.course import checkup
from lmteach.course.cli import main

ROOT = Path(__file__).parents[2]


def test_an_old_or_missing_package_is_named_with_its_mend(monkeypatch):
    needs = ["numpy>=999", "not-a-package>=1", "pandas>=2", "also-absent; extra == 'test'"]
    monkeypatch.setattr(metadata, "requires", lambda name: needs)
    old, missing = lt.doctor().problems
    assert "numpy is at version" in old and 'pip install "numpy>=999"' in old
    assert "not-a-package is not installed" in missing and sys.executable in missing


def test_a_kernel_of_another_python_is_caught(tmp_path, monkeypatch, capsys):
    other = tmp_path / "anaconda" / "bin" / "python"
    kernel = tmp_path / "kernels" / "python3" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(json.dumps({"argv": [str(other)], "display_name": "3"}), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert main(["doctor"]) == 1
    assert f"wrong kernel, {other}" in capsys.readouterr().out


def test_a_server_without_widget_support_is_caught(tmp_path, monkeypatch):
    server = tmp_path / "bin" / "python"
    monkeypatch.setattr(checkup, "_server_python", lambda: server)
    monkeypatch.setattr(
        "jupyter_core.paths.jupyter_path", lambda part: [Path(sys.prefix, "share/jupyter", part)]
    )
    (problem,) = lt.doctor().problems
    assert f'"{server}" -m pip install "ipywidgets" "anywidget"' in problem


def test_importing_the_doctor_loads_no_jupyter():
    script = "import sys, lmteach; lmteach.doctor; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert not re.search("jupyter|nbformat|numpy", loaded)


def test_conda_and_pip_ask_for_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))["dependencies"]
    named = {re.sub("-(base|core)>", ">", item) for item in conda if isinstance(item, str)}
    assert named == {*project["dependencies"], f"python{project['requires-python']}", "pip"}
