"""Which of a folder's files lmteach wrote, so that it replaces those and no others."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from ..errors import LmteachError
from .files import write

FORMAT = 1


def digest(content: bytes) -> str:
    """A short stand-in for `content`."""
    return hashlib.sha256(content).hexdigest()


@dataclass
class Record:
    """The digests of what was written under each file name.

    A digest is saved before its file is written, beside that of the file it replaces.
    Wherever the work is interrupted, the file on disk is then one that the record knows.
    """

    path: Path
    written: dict[str, list[str]]
    answers: bool = False  # whether the folder holds the lecturer's edition

    @classmethod
    def read(cls, path: Path) -> "Record":
        """The record at `path`. One that is missing or damaged vouches for no file."""
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] == FORMAT:
                written = {name: list(known) for name, known in stored["written"].items()}
                return cls(path, written, bool(stored["answers"]))
        except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
            return cls(path, {})
        raise LmteachError(
            f"{path.parent.parent} was written by a newer lmteach. "
            "Upgrade lmteach, or choose another folder."
        )

    def knows(self, name: str, content_digest: str | None) -> bool:
        """Whether lmteach wrote this content under this name."""
        return content_digest in self.written.get(name, [])

    def add(self, name: str, content_digest: str) -> None:
        """Vouch for one more version of a file."""
        if not self.knows(name, content_digest):
            self.written.setdefault(name, []).append(content_digest)

    def save(self) -> None:
        """Store the record."""
        stored = {"format": FORMAT, "answers": self.answers, "written": self.written}
        write(self.path, json.dumps(stored, indent=1).encode())
