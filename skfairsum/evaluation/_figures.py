"""Where pickled audit reports of version 0.2 look for this class."""

from skfairsum.evaluation._statistics import Measurement

__all__ = ["Measurement"]
