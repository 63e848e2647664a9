"""The `lmteach` command. Each command imports its own machinery, so that help comes at once."""

import argparse
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from .. import __version__
from ..errors import LmteachError
from ..text import counted
from .chapters import COURSE, PACKAGED, chapters, choose
from .checkup import doctor

CHAPTER = "a number (6), part of a name (hat), or a notebook's path"


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    args = _parser().parse_args(argv)
    try:
        return args.run(args) or 0
    except (LmteachError, OSError) as error:
        print(f"lmteach: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("lmteach: interrupted. Run the same command to finish.", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lmteach", description="A course on linear and generalized linear models."
    )
    parser.add_argument("--version", action="version", version=f"lmteach {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Namespace], int | None]) -> argparse.ArgumentParser:
        name, purpose = run.__name__.lstrip("_"), run.__doc__
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(run=run)
        return added

    start, present, export, refresh, _ = map(
        command, (_start, _present, _export, _refresh, _doctor)
    )
    start.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="default: ./course")
    start.add_argument("--answers", action="store_true", help="the lecturer's edition")
    start.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    start.add_argument(
        "--from", dest="source", type=Path, default=COURSE, help="a lecturer's own chapters"
    )
    present.add_argument("chapter", metavar="CHAPTER", help=CHAPTER)
    export.add_argument("kind", choices=["site", "pdf", "student"])
    export.add_argument("folder", type=Path, metavar="DIR", help="where to write")
    export.add_argument("--no-solutions", action="store_true", help="leave worked solutions out")
    export.add_argument("--browser", metavar="PATH", help="the Chrome or Edge that prints PDFs")
    for each in (export, refresh):
        each.add_argument("chapters", nargs="*", metavar="CHAPTER", help=f"{CHAPTER}; default: all")
    for each in (present, export, refresh):
        each.add_argument(
            "--from",
            dest="source",
            type=Path,
            help="the chapters' folder; default: the current one if it has any, else the course's",
        )
    for each in (start, present):
        each.add_argument("--no-browser", action="store_true", help="only print the address")
        each.add_argument("--port", type=int, help="the port to try first")
    return parser


def _start(args: Namespace) -> None:
    """Copy the course to a working folder, keeping your changes, and open JupyterLab there."""
    from .start import Outcome, copy_course, default_folder, open_lab

    folder = args.folder or default_folder()
    outcomes = copy_course(folder, args.source, args.answers)
    count = counted(sum(name.endswith(".ipynb") for name in outcomes), "chapter")
    _say(f"Your copy of the course is in {folder.resolve()} ({count}).")
    if set(outcomes.values()) != {Outcome.ADDED}:
        for name, outcome in outcomes.items():
            if outcome is not Outcome.CURRENT:
                _say(f"  {name} {outcome.value}.")
    if args.copy_only:
        return
    if (checkup := doctor()).problems:
        _say(repr(checkup))
    _say("Opening JupyterLab. Press Ctrl+C twice here to stop it.")
    open_lab(folder, _server_options(args))


def _present(args: Namespace) -> None:
    """Show a chapter as slides, with live explorers."""
    from .present import present

    (path,) = choose([args.chapter], _source(args))
    _say(f"Presenting {path}. Press ? on a slide for the keys, and Ctrl+C here to stop.")
    present(path, _server_options(args))


def _export(args: Namespace) -> None:
    """Write a static site, PDF handouts, or notebooks with blank answers."""
    from . import export

    paths, solutions = choose(args.chapters, _source(args)), not args.no_solutions
    _say(f"Exporting {counted(len(paths), 'chapter')} from {paths[0].parent}.")
    if args.kind == "site":
        export.site(paths, args.folder, solutions, _say)
    elif args.kind == "pdf":
        export.pdf(paths, args.folder, solutions, _say, args.browser)
    else:
        export.student(paths, args.folder, solutions, _say)
    _say(f"Written to {args.folder.resolve()}.")


def _refresh(args: Namespace) -> int:
    """Run chapters again, and store their outputs without anything volatile."""
    from .refresh import refresh

    paths = choose(args.chapters, _source(args))
    if any(path.parent == PACKAGED for path in paths):
        raise LmteachError(
            "These chapters belong to the installed package. "
            "Make a copy with `lmteach start DIR --answers`, and refresh that with `--from DIR`."
        )
    status = 0
    for path in paths:
        try:
            _say(f"{path.name}: {'rewritten' if refresh(path) else 'unchanged'}")
        except LmteachError as error:
            print(error, file=sys.stderr)
            status = 1
    return status


def _doctor(args: Namespace) -> int:
    """Check the kernel, the packages and widget support, and say how to mend them."""
    checkup = doctor()
    _say(f"lmteach {__version__} on Python {sys.version.split()[0]} ({sys.executable})")
    _say(repr(checkup))
    return 1 if checkup.problems else 0


def _source(args: Namespace) -> Path:
    return (args.source or (Path.cwd() if chapters(Path.cwd()) else COURSE)).resolve()


def _server_options(args: Namespace) -> list[str]:
    port = [] if args.port is None else [f"--port={args.port}"]
    return port + (["--no-browser"] if args.no_browser else [])


def _say(line: str) -> None:
    print(line, flush=True)
