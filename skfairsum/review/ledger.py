"""Where explanations that version 0.2 pickled look for this class."""


class Ledger:
    """Takes the pickle's attributes, which `Explanation.__setstate__` reads."""
