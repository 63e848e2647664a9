"""The `lmteach` command."""

import argparse
import sys
from collections.abc import Sequence

from ..errors import LmteachError
from .chapters import COURSE, choose
from .refresh import refresh


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    parser = argparse.ArgumentParser(prog="lmteach")
    commands = parser.add_subparsers(required=True)
    commands.add_parser("refresh").add_argument("chapters", nargs="*")
    try:
        for path in choose(parser.parse_args(argv).chapters, COURSE):
            print(f"{path.name}: {'rewritten' if refresh(path) else 'unchanged'}", flush=True)
    except LmteachError as error:
        print(error, file=sys.stderr)
        return 1
    return 0
