"""Finding what most often stops a student, and saying how to mend it."""

import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

# What JupyterLab needs in order to draw an explorer, and the package that brings each part.
EXTENSIONS = {"@jupyter-widgets/jupyterlab-manager": "ipywidgets", "anywidget": "anywidget"}
SERVERS = ("jupyter-lab", "jupyterlab", "jupyter-notebook", "jupyterhub-singleuser")


@dataclass(frozen=True, repr=False)
class Checkup:
    """The problems that were found, each with its mend."""

    problems: tuple[str, ...]

    def __repr__(self) -> str:
        if not self.problems:
            return "All is well: the kernel, the packages and widget support are in order."
        return "\n\n".join(f"Problem: {problem}" for problem in self.problems)


def doctor() -> Checkup:
    """Check the kernel, the packages' versions and JupyterLab's support for widgets.

    >>> doctor()
    All is well: the kernel, the packages and widget support are in order.
    """
    try:
        return Checkup((*_packages(), *_kernel(), *_widgets()))
    except ImportError as error:
        missing = f"This Python ({sys.executable}) has no {error.name}, so lmteach is incomplete."
        return Checkup((f"{missing} In the course's folder, run: python run.py start",))


def _install(python: str | Path, *requirements: str) -> str:
    quoted = " ".join(f'"{requirement}"' for requirement in requirements)
    return f'\n    "{python}" -m pip install {quoted}\n'


def _packages() -> Iterator[str]:
    """Requirements of lmteach that are missing, or there in the wrong version."""
    from packaging.requirements import Requirement

    for needed in map(Requirement, metadata.requires("lmteach") or []):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        try:
            version = metadata.version(needed.name)
            if needed.specifier.contains(version, prereleases=True):
                continue
            found = f"{needed.name} is at version {version}"
        except metadata.PackageNotFoundError:
            found = f"{needed.name} is not installed"
        yield (
            f"{found}, and the course needs {needed}. In a terminal, run"
            f"{_install(sys.executable, str(needed))}and then restart the kernel."
        )


def _kernel() -> Iterator[str]:
    """The chapters ask for the kernel named python3, which must be the Python with lmteach."""
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    if "ipykernel" in sys.modules and hasattr(sys.modules["builtins"], "get_ipython"):
        return  # this is a kernel, and it has lmteach
    mend = f'Run\n    "{sys.executable}" -m ipykernel install --sys-prefix\n'
    try:
        kernel = KernelSpecManager().get_kernel_spec("python3")
    except NoSuchKernel:
        yield f"Jupyter has no Python kernel. {mend}and start again."
        return
    # Jupyter takes a bare `python` to mean its own.
    python = Path(kernel.argv[0])
    if python.is_absolute() and _environment(python) != _environment(Path(sys.executable)):
        yield (
            f"Notebooks would run in the wrong kernel, {python}, while lmteach is installed "
            f"for {sys.executable}. {mend}and if this message stays, delete {kernel.resource_dir}."
        )


def _widgets() -> Iterator[str]:
    """Explorers are drawn by the JupyterLab that serves the page, which may not be this one."""
    from jupyter_core.paths import jupyter_path

    python = _server_python() or Path(sys.executable)
    here, there = _environment(Path(sys.executable)), _environment(python)
    folders = [Path(folder) for folder in jupyter_path("labextensions")]
    if there != here:
        folders = [folder for folder in folders if not folder.resolve().is_relative_to(here)]
        folders.append(there / "share" / "jupyter" / "labextensions")
    missing = [
        package
        for extension, package in EXTENSIONS.items()
        if not any((folder / extension / "package.json").is_file() for folder in folders)
    ]
    if missing:
        yield (
            f"The JupyterLab of {python} lacks widget support, so explorers will not move. In a "
            f"terminal, run{_install(python, *missing)}and then stop JupyterLab and start it again."
        )


def _server_python() -> Path | None:
    """The Python of the Jupyter server that started this process, where that can be seen."""
    import psutil

    for parent in psutil.Process().parents():
        try:
            command = parent.cmdline()
        except psutil.Error:
            return None
        if any(Path(word).stem in SERVERS for word in command[1:3]):
            python = Path(command[0])
            return python if python.is_absolute() and shutil.which(python) else None
    return None


def _environment(python: Path) -> Path:
    """The root of the environment to which an interpreter belongs."""
    folder = python.parent
    return (folder.parent if folder.name in ("bin", "Scripts") else folder).resolve()
