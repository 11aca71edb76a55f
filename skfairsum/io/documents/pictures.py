"""Whether a picture may be scanned text, in Word and PDF alike."""

import numpy as np

FAINT, BLACK = 16, 40  # of 255: a difference that nobody sees, and what all looks black
FEW_CHARACTERS = 100  # what a scanner, a portal or a covering line adds to a scan
SMALL, LARGE, WHOLE_PAGE = 0.03, 0.25, 0.8  # shares of a page
_LETTERHEAD = (0.17, 0.25)  # of a page's height and width, on either side
_DARK = 170  # paper, tints and watermarks are lighter
_FEWEST_LINES, _FEWEST_STROKES = 4, 40


def may_be_scan(grey: np.ndarray, share_of_page: float, n_typed: int) -> bool:
    """`grey` is the picture at about 100 pixels an inch, and `n_typed` the text around it."""
    if n_typed and share_of_page > WHOLE_PAGE:  # a letterhead prints around the edges
        top, side = (round(share * n) for share, n in zip(_LETTERHEAD, grey.shape, strict=True))
        grey = grey[top : len(grey) - top, side : grey.shape[1] - side]
    is_blank = (grey < _DARK).sum() < 100
    return (stands_alone(share_of_page, n_typed) and not is_blank) or has_writing(grey)


def stands_alone(share_of_page: float, n_typed: int) -> bool:
    return not n_typed or (share_of_page > LARGE and n_typed < FEW_CHARACTERS)


def has_writing(grey: np.ndarray) -> bool:
    """Lines of text are bands of rows that cross many strokes, between rows that cross few."""
    paper = np.median(grey[::4, ::4])
    is_ink = grey < paper - 70
    if not 0 < is_ink.mean() < 0.25:
        return False
    strokes = (is_ink[:, 1:] > is_ink[:, :-1]).sum(axis=1)
    is_busy = strokes >= max(_FEWEST_STROKES, 0.4 * strokes.max(initial=0))
    edges = np.flatnonzero(np.diff(is_busy, prepend=False, append=False))
    heights = edges[1::2] - edges[::2]
    return bool(((heights >= 4) & (heights <= 30)).sum() >= _FEWEST_LINES)
