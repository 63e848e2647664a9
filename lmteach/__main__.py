"""`python -m lmteach` is the `lmteach` command."""

from .course.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
