"""The most that is accepted of anything. docs/limits.md states these for users."""

MAX_TEXT_LENGTH = 2_000_000  # characters
MAX_SENTENCES = 50_000  # in one text
MAX_LABELS = 200  # classes of the decision, or groups
MAX_LABEL_LENGTH = 300  # characters
MAX_ROW_BYTES = 10_000_000  # of a table's row or line, and so of a cell
MAX_COLUMNS = 20_000
MAX_NESTING = 100  # levels of JSON or XML
MAX_WORKBOOK_BYTES = 500_000_000  # unpacked
MAX_WORKBOOK_PACKING = 200  # unpacked over packed, for one past a fifth of those bytes
MAX_MERGED_RANGES = 1_000_000  # in one sheet
MAX_PARQUET_PAGE_BYTES = 200_000_000  # unpacked
MAX_DOCUMENTS = 100_000  # files in a folder
MAX_DOCUMENT_BYTES = 100_000_000  # of one file, and of a .docx unpacked
MAX_DOCUMENT_MARKUP_BYTES = 30_000_000  # unpacked: a .docx's XML, or one stream of a PDF
MAX_DOCUMENT_PAGES = 1_000  # of a PDF
MAX_PAGE_POINTS = 7_200  # the side of a PDF's page: 100 inches
MAX_PAGE_PIXELS = 100_000_000  # in the pictures of one page
MAX_PAGE_OBJECTS = 200_000  # drawn on one page
MAX_PAGE_OVERDRAW = 1_000  # the area of their boxes over the page's
MAX_PAGE_CHARACTERS = 100_000
MAX_TOPIC_EXAMPLES = 1_000  # and as many counterexamples
MAX_MODEL_BYTES = 300_000_000  # unpacked
MAX_MODEL_DOCUMENT_BYTES = 10_000_000


class TextLimitError(ValueError):
    """A text is past a limit. A caller that knows the user's own row or subject can name that."""

    def __init__(self, row: int, excess: str) -> None:
        super().__init__(row, excess)
        self.row, self.excess = row, excess

    def __str__(self) -> str:
        return f"The text in row {self.row} {self.excess}. Split it into several texts."
