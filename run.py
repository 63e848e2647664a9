"""Set the course up in its own virtual environment, .venv, and run it.

    python run.py start     copy the course to ./course and open JupyterLab there
    python run.py test      run every test; further arguments go to pytest
    python run.py --help    the other commands, such as present, export and doctor

Only the first run needs the network, and the first after pyproject.toml has changed.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST = (3, 11)


def succeeds(*command: object) -> bool:
    return subprocess.call([str(word) for word in command], cwd=ROOT) == 0


def set_up(testing: bool) -> None:
    """Make the environment and install the course in it, unless that is done already."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / ("lmteach-test.stamp" if testing else "lmteach.stamp")
    done = [stamp, VENV / "lmteach-test.stamp"]
    if PYTHON.exists() and any(s.exists() and s.read_bytes() == wanted.encode() for s in done):
        return
    print(f"Setting up in {VENV}. This takes a few minutes, once.", flush=True)
    has_pip = any(PYTHON.parent.glob("pip*"))
    if not (PYTHON.exists() and has_pip) and not succeeds(sys.executable, "-m", "venv", VENV):
        sys.exit(
            f"Python could not make {VENV}. Delete that folder if it exists, and try again. "
            "On Debian and Ubuntu, first run: sudo apt install python3-venv"
        )
    install = ["-m", "pip", "install", "--disable-pip-version-check", "--editable"]
    if not succeeds(PYTHON, *install, ".[test]" if testing else "."):
        sys.exit("The installation failed: see above. Check the network, and run this again.")
    stamp.write_bytes(wanted.encode())


def hand_over(arguments: list, environment: dict) -> int:
    """Run the environment's Python, and leave it to answer Ctrl+C."""
    command = [str(PYTHON), *arguments]
    if os.name == "posix":
        os.execve(PYTHON, command, environment)
    process = subprocess.Popen(command, env=environment)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue


def main(arguments: list) -> int:
    if sys.version_info < OLDEST:
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if not arguments:
        sys.exit(__doc__)
    testing = arguments[0] == "test"
    set_up(testing)
    environment = dict(os.environ, VIRTUAL_ENV=str(VENV), JUPYTER_PREFER_ENV_PATH="1")
    environment["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    if not testing:
        return hand_over(["-m", "lmteach", *arguments], environment)
    os.chdir(ROOT)
    environment.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # the tests fill the cores
    pytest = ["-m", "pytest", "--numprocesses=logical", "--maxprocesses=4"]
    return hand_over([*pytest, *arguments[1:]], environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
