"""The course as files: starting it, presenting it, exporting it and checking its set-up."""

from .checkup import doctor

__all__ = ["doctor"]
