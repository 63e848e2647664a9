"""What the act of randomizing implies about the errors."""

from .complete import allocation_moments, finite_population, randomized_errors
from .inference import randomized_contrast, randomized_rss
from .restricted import restricted_randomization

__all__ = [
    "allocation_moments",
    "finite_population",
    "randomized_contrast",
    "randomized_errors",
    "randomized_rss",
    "restricted_randomization",
]
