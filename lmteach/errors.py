"""The one error and the one warning that lmteach raises."""

import traceback
from pathlib import Path


class LmteachError(ValueError):
    """A refusal: it says what is wrong, where, and what to do."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the reader's own lines, and the sentence."""
        lines = ["Traceback (most recent call last):"]
        for frame in traceback.extract_tb(self.__traceback__)[1:]:  # the first is IPython's
            if Path(frame.filename).is_relative_to(Path(__file__).parent):
                break
            where = "" if frame.name == "<module>" else f" in {frame.name}"
            lines.append(f"  line {frame.lineno}{where}: {frame.line}")
        return [*lines, f"LmteachError: {self}"]


class LmteachWarning(UserWarning):
    """Part of a result is NaN because the data do not determine it."""
