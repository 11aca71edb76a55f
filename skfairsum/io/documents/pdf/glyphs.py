"""The words that a page of a PDF shows its reader. Points on the page are complex numbers."""

import ctypes
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

import numpy as np
from pypdfium2 import raw

from skfairsum._core.limits import MAX_PAGE_CHARACTERS
from skfairsum.io.documents.faults import check_limit
from skfairsum.io.documents.pdf.canvas import Canvas
from skfairsum.io.documents.pdf.lines import Word
from skfairsum.io.documents.pdf.objects import address_of, each
from skfairsum.io.documents.symbols import PLAIN_BOXES, POWER, RAISED, symbol, symbol_font

_BOUND_HYPHEN = 2  # what PDFium gives for one that ends a line
_SMALLEST, _LARGEST = 1.5, 500  # letters, in points
_SKEW = np.radians(10)  # of a crooked scan
_ACCENTS = {c: unicodedata.normalize("NFKD", c)[-1] for c in "´¨¯¸˘˙˚˛˜˝"}
_ACCENTS |= {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c", "^": "\u0302", "~": "\u0303"}


class Glyphs:
    """The characters of a canvas's runs in PDFium's order, one element of each array for each.

    PDFium orders a line and infers its spaces well only where it is upright. So the page is
    given `turns` quarter turns first.
    """

    def __init__(self, canvas: Canvas, turns: int) -> None:
        canvas.page.set_rotation(90 * turns)
        with closing(canvas.page.get_textpage()) as text:
            canvas.page.set_rotation(0)
            check_limit(text.count_chars(), MAX_PAGE_CHARACTERS, "characters")
            handle, at = address_of(text.raw), np.arange(text.count_chars())
            codes, which = np.unique(each(raw.FPDFText_GetUnicode, handle, at), return_inverse=True)
            characters = np.array([_character(code) for code in codes], object)
            at = at[~np.array([own.isspace() for own in characters], bool)[which]]
            runs = each(raw.FPDFText_GetTextObject, handle, at)
            is_wanted = np.isin(runs, canvas.runs)
            at, runs = at[is_wanted], runs[is_wanted]
            self.follows_space = np.diff(at, prepend=-2) > 1
            self.texts = characters[which[at]]
            self.boxes = each(raw.FPDFText_GetCharBox, handle, at)[:, [0, 2, 1, 3]]
            self.loose = each(raw.FPDFText_GetLooseCharBox, handle, at)[:, [0, 3, 2, 1]]
            self.origins = each(raw.FPDFText_GetCharOrigin, handle, at) @ (1, 1j)
            self.runs, first, self.run = np.unique(runs, return_index=True, return_inverse=True)
            matrices = each(raw.FPDFText_GetMatrix, handle, at[first])
        font_sizes = each(raw.FPDFTextObj_GetFontSize, self.runs)[:, 0]
        self.angles = np.angle(matrices[:, :2] @ (1, 1j) * font_sizes)[self.run]
        self.turns = np.round(self.angles / (np.pi / 2)).astype(int) % 4
        self.is_mirrored = (np.linalg.det(matrices[:, :4].reshape(-1, 2, 2)) < 0)[self.run]
        self._along = np.exp(1j * self.angles)
        centres = self.loose @ (0.5, 0.5j, 0.5, 0.5j)
        self.widths = 2 * ((centres - self.origins) / self._along).real.clip(0)
        # A box's height depends on its letter, so the font's size serves, where the font has one.
        sizes = abs(matrices[:, 2:4] @ (1, 1j) * font_sizes)[self.run]
        heights = (self.loose[:, 2:] - self.loose[:, :2])[np.arange(len(at)), 1 - self.turns % 2]
        self.sizes = np.where(sizes > heights / 3, sizes, heights).clip(0, _LARGEST)
        self.is_repeat = np.zeros(len(at), bool)
        self._read_symbols()

    def _read_symbols(self) -> None:
        fonts = each(raw.FPDFTextObj_GetFont, self.runs)[self.run]
        for font in np.unique(fonts).tolist():
            name = ctypes.create_string_buffer(200)
            raw.FPDFFont_GetBaseFontName(ctypes.cast(font, raw.FPDF_FONT), name, len(name))
            if known := symbol_font(name.value.decode("latin-1")):
                for at in np.flatnonzero(fonts == font):
                    # A font of Greek letters and signs may name them rightly.
                    text = self.texts[at]
                    is_code = text >= "\uf000" or (text.isascii() and text.isalpha())
                    if is_code or not known.endswith("symbol"):
                        self.texts[at] = symbol(known, text[0])

    def look(self, canvas: Canvas, is_pictured: bool) -> None:
        """Find which characters are seen. `is_pictured` says that the page may be a scan."""
        lows, highs = np.full((2, len(self.runs), 2), [[[np.inf]], [[-np.inf]]])
        np.minimum.at(lows, self.run, self.boxes[:, :2])
        np.maximum.at(highs, self.run, self.boxes[:, 2:])
        # Runs that overlap are rendered apart, so that none gets the credit for another's ink.
        layers = canvas.layers(np.hstack([lows, highs]))
        has_ink = np.zeros(len(self.run), bool)
        for layer in np.unique(layers):
            own = layers[self.run] == layer
            has_ink[own] = canvas.has_ink(self.boxes[own], self.runs[layers != layer])
        modes = each(raw.FPDFTextObj_GetTextRenderMode, self.runs)[self.run]
        is_filled = modes == raw.FPDF_TEXTRENDERMODE_FILL
        is_clear = is_filled & (each(raw.FPDFPageObj_GetFillColor, self.runs)[self.run, 3] == 0)
        has_ink &= ~is_clear
        thickness, extents = np.sort(self.boxes[:, 2:] - self.boxes[:, :2]).T
        # A full stop can vanish in a ruled line.
        has_ink[1:] |= has_ink[:-1] & (extents < 0.2 * self.sizes)[1:] & ~self.follows_space[1:]
        is_recognised = np.bool_(is_pictured and 2 * has_ink.sum() < len(has_ink))
        # A recognised scan's letters, and those that mask a pattern, are part of the ground.
        in_ground = ~has_ink & (is_recognised | (modes == raw.FPDF_TEXTRENDERMODE_CLIP))
        if in_ground.any():
            shown = canvas.has_contrast(self._cores()[in_ground])
            has_ink[in_ground] = self._by_word(in_ground, shown)
        # So are those that a browser fills with a gradient, and then writes over transparently.
        if is_clear.any() and not is_recognised:
            runs = self.runs[np.unique(self.run[is_clear])]
            shown = canvas.has_letters(self.boxes[is_clear], runs)
            has_ink[is_clear] = self._by_word(is_clear, shown)
            in_ground |= is_clear
        # A font that is neither in the file nor on this computer draws nothing, hidden or not.
        is_missing = (thickness < 0.005 * self.sizes) & is_filled & (self.widths > 0)
        for at in np.flatnonzero(is_missing & ~is_recognised):
            if self.texts[at].isalnum():
                self.texts[at], has_ink[at] = "\ufffd", True
        self.is_seen = has_ink & (self.sizes >= _SMALLEST)
        if not is_recognised:
            self.is_seen &= in_ground | ~self._is_struck(canvas)
        if layers.any():
            self._find_repeats(canvas.runs)
        self.is_in_ground = self.is_seen & in_ground
        # Underscores do not count as hidden: they often lie on a ruled line.
        self.is_hidden = ~self.is_seen & ~self.is_repeat & (self.texts != "_")

    def _by_word(self, among: np.ndarray, votes: np.ndarray) -> np.ndarray:
        """For some characters, what holds for most of those in their word."""
        word = np.cumsum(self.follows_space)[among]
        return np.asarray(np.bincount(word, votes)[word] > np.bincount(word)[word] / 2)

    def _cores(self) -> np.ndarray:
        """The box of each character's lower-case height."""
        corners = np.array([0.1j * self.sizes, self.widths + 0.5j * self.sizes])
        ends = self.origins + self._along * corners
        points = np.stack([ends.real, ends.imag], axis=2)
        return np.hstack([points.min(axis=0), points.max(axis=0)])

    def _is_struck(self, canvas: Canvas) -> np.ndarray:
        """A line that strikes text out ends with it, and a line to write on runs further."""
        along = self._along
        up, ends = 1j * along * self.sizes, self.origins + along * self.widths
        is_struck = canvas.is_crossed((self.origins + ends) / 2, up)
        if not is_struck.any():
            return is_struck
        for share in (0.25, 0.75):
            is_struck &= canvas.is_crossed(self.origins + share * (ends - self.origins), up)
        is_new_line = abs((np.diff(self.origins) / along[1:]).imag) > 0.6 * self.sizes[1:]
        cuts = np.flatnonzero(is_new_line | np.diff(is_struck)) + 1
        for first, stop in pairwise([0, *cuts, len(is_struck)]):
            if is_struck[first]:
                step = 1.5 * along[first] * self.sizes[first]
                beyond = np.array([self.origins[first] - step, ends[stop - 1] + step])
                is_struck[first:stop] = not canvas.is_crossed(beyond, up[first]).any()
        return is_struck

    def _find_repeats(self, drawn: np.ndarray) -> None:
        """Bold or a shadow may be the same text again, a little aside. The top one is read."""
        from scipy.spatial import KDTree

        letters = np.unique(self.texts, return_inverse=True)[1]
        places = np.column_stack([self.origins.real, self.origins.imag, 1e4 * letters])
        _, nearest = KDTree(places).query(places, 2 * 6, distance_upper_bound=3)
        own, other = np.nonzero(nearest < len(places))[0], nearest[nearest < len(places)]
        shifts = (self.origins[own] - self.origins[other]) / self._along[own]
        is_copy = (abs(shifts.real) < 0.4 * self.widths[own]) | (abs(shifts.imag) > 0.5)
        is_copy &= (self.run[own] != self.run[other]) & (abs(shifts) < 0.25 * self.sizes[own])
        depths = np.intersect1d(self.runs, drawn, return_indices=True)[2][self.run]
        is_better = self.is_seen[other] & ((depths[other] > depths[own]) | ~self.is_seen[own])
        self.is_repeat = np.isin(np.arange(len(places)), own[is_copy & is_better])

    def directions(self, among: np.ndarray) -> Iterator[tuple[float, np.ndarray]]:
        """Each angle at which some of these characters run, and which do."""
        square = np.round(self.angles / (np.pi / 2)) * (np.pi / 2)
        angles = np.where(abs(self.angles - square) < _SKEW, square, self.angles.round(1))
        angles %= 2 * np.pi
        for angle in np.unique(angles[among]):
            yield angle, among & (angles == angle)

    def words(self, among: np.ndarray, angle: float) -> list[Word]:
        """Their words, as placed once the page is turned back by `angle`.

        What is not seen has no text, but keeps its room, so that its line stays whole.
        """
        places = self.origins / np.exp(1j * angle)
        lefts, rights = places.real, places.real + self.widths
        baselines = np.where(self.is_mirrored, places.imag, -places.imag)
        texts = np.where(self.is_seen, self.texts, "")
        is_kept = among & ~self.is_repeat
        for at in np.flatnonzero(is_kept & np.isin(texts, list(_ACCENTS))):
            middle = (lefts[at] + rights[at]) / 2
            is_under = is_kept & (abs(lefts + rights - 2 * middle) < 0.7 * self.widths)
            is_under &= abs(baselines - baselines[at]) < 0.5 * self.sizes
            for letter in (n for n in np.flatnonzero(is_under) if n != at and texts[n].isalpha()):
                accented = texts[letter].replace("ı", "i") + _ACCENTS[texts[at]]
                texts[letter], is_kept[at] = unicodedata.normalize("NFC", accented), False
        if not len(kept := np.flatnonzero(is_kept)):
            return []
        n_spaces = np.diff(np.cumsum(self.follows_space)[kept])
        lefts, rights, baselines, sizes, texts = (
            column[kept] for column in (lefts, rights, baselines, self.sizes, texts)
        )
        gaps = (lefts[1:] - rights[:-1]) / np.maximum(sizes[1:], 1)
        shifts = abs(np.diff(baselines)) / np.maximum(np.maximum(sizes[1:], sizes[:-1]), 1)
        # There may be spaces where letters touch: at an accent, a repeat, an "fi" or a shift.
        is_ligature = (texts == "fi") | ((texts == "i") & (np.diff(lefts, prepend=np.nan) == 0))
        is_doubtful = (np.diff(kept) > 1) | is_ligature[:-1] | (shifts > 0.15)
        is_space = (n_spaces > 0) & ~(is_doubtful & (abs(gaps) < 0.12))
        is_space |= (np.diff(kept) > 1) & (gaps > 0.18)  # PDFium drops those in repeated text
        is_break = is_space | (gaps > 1) | (shifts > 0.6)
        # A power, a note's number or a fraction is no part of the word or the number before it.
        for at in np.flatnonzero(shifts > 0.15):
            stop = int(at) + 2
            while stop < len(kept) and shifts[stop - 1] < 0.15 and not is_break[stop - 1]:
                stop += 1
            is_raised = baselines[at + 1] < baselines[at] and sizes[at + 1] <= sizes[at]
            is_stacked = stop < len(kept) and texts[stop].isdigit() and gaps[stop - 1] < -0.2
            is_number = re.fullmatch(POWER, "".join(texts[at + 1 : stop]))
            if is_number and is_raised and not (is_break[at] or is_stacked):
                texts[at + 1 : stop] = [text.translate(RAISED) for text in texts[at + 1 : stop]]
            else:
                is_break[at] |= texts[at].isdecimal() and texts[at + 1].isdecimal()
        starts = np.flatnonzero([True, *is_break])
        letters = texts.tolist()
        words = ("".join(letters[a:b]) for a, b in pairwise([*starts.tolist(), len(kept)]))
        size, baseline = np.maximum.reduceat(sizes, starts), baselines[starts]
        left, right = np.minimum.reduceat(lefts, starts), np.maximum.reduceat(rights, starts)
        boxes = np.array([left, baseline - 0.8 * size, right, baseline + 0.2 * size])
        return list(map(Word, words, *boxes.tolist()))


def _character(code: int) -> str:
    if code == _BOUND_HYPHEN:
        return "-"
    if 0xFB00 <= code <= 0xFB06:  # a ligature
        return unicodedata.normalize("NFKC", chr(code))
    if code > 0x10FFFF or (code < 32 and not chr(code).isspace()):
        return "\ufffd"
    return chr(code).translate(PLAIN_BOXES)
