"""The most that is accepted of anything. docs/limits.md states these for users."""

MAX_TEXT_LENGTH = 2_000_000  # characters
MAX_SENTENCES = 50_000  # in one text
MAX_LABELS = 200  # classes of the decision, or groups
MAX_MODEL_BYTES = 300_000_000  # unpacked
MAX_MODEL_DOCUMENT_BYTES = 10_000_000


class TextLimitError(ValueError):
    """A text is past a limit. A caller that knows the user's own row or subject can name that."""

    def __init__(self, row: int, excess: str) -> None:
        super().__init__(row, excess)
        self.row, self.excess = row, excess

    def __str__(self) -> str:
        return f"The text in row {self.row} {self.excess}. Split it into several texts."
