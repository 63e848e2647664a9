"""What every kind of check shares: the order in which an answer is judged."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ..errors import LmteachError
from .verdict import Verdict


class Unanswered(Exception):
    """The answer still has `...` in it."""


def require_answer(answer: Any) -> None:
    """Raise `Unanswered` if the answer is `...`, or is a collection that holds it."""
    if answer is ...:
        raise Unanswered
    if isinstance(answer, list | tuple | set | dict):
        for item in answer.values() if isinstance(answer, dict) else answer:
            require_answer(item)


@dataclass(frozen=True)
class Check:
    """One right answer, the usual wrong ones, and what to say to each.

    `slips` pairs the answer that a usual mistake gives with a sentence that names the mistake.
    `lesson` is said to a right answer. A kind of check supplies `difference`.
    """

    solution: Any
    _: KW_ONLY
    slips: Sequence[tuple[Any, str]] = ()
    lesson: str = ""

    def __call__(self, answer: Any) -> Verdict:
        """Judge the answer. Nothing in it can raise an error, so Run All is never stopped."""
        try:
            require_answer(answer)
            fault = self.fault(answer)
            if not fault:
                return Verdict("right", self.lesson)
            named = (message for slip, message in self.slips if self.makes(answer, slip))
            return Verdict("wrong", next(named, fault))
        except Unanswered:
            return Verdict("blank", "Put your answer in place of `...`, and run both cells again.")
        except LmteachError as refusal:
            return Verdict("wrong", str(refusal))
        except Exception as error:
            return Verdict("wrong", f"Trying your answer raised {type(error).__name__}: {error}")

    def difference(self, answer: Any, target: Any) -> str:
        """A sentence on how the answer differs from the target, empty if they agree."""
        raise NotImplementedError

    def fault(self, answer: Any) -> str:
        """A sentence on what is wrong with the answer, empty if it is right."""
        return self.difference(answer, self.solution)

    def makes(self, answer: Any, slip: Any) -> bool:
        """Whether the answer is the one that this slip gives."""
        return not self.difference(answer, slip)
