"""Unit structures, their strata, and the tests that randomization justifies."""

from .anova import strata_anova
from .testing import RandomizationTest, randomization_test
from .units import Units

__all__ = ["RandomizationTest", "Units", "randomization_test", "strata_anova"]
