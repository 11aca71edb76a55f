"""How Word's text looks: whether it can be seen, and in which font."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from skfairsum.io.documents.pictures import BLACK, FAINT
from skfairsum.io.documents.word.markup import W, find, is_on, local_name, value

_Colour = tuple[int, ...]
_WHITE = (255, 255, 255)
# The highlighter's colours: each of red, green and blue is off or on, in full or by half.
_HUES = ("black", "blue", "green", "cyan", "red", "magenta", "yellow", "white")
_HIGHLIGHTS = dict(zip(_HUES, product((0, 255), repeat=3), strict=True))
_HIGHLIGHTS |= {f"dark{hue.title()}": tuple(min(c, 128) for c in _HIGHLIGHTS[hue]) for hue in _HUES}
_HIGHLIGHTS |= {"darkGray": (128, 128, 128), "lightGray": (192, 192, 192)}


class Formatting:
    def __init__(self, document: Any, styles: Any) -> None:
        listed = styles.findall(W + "style")
        self._styles = {style.get(W + "styleId"): style for style in listed}
        usual = (s for s in listed if s.get(W + "type") == "paragraph" and s.get(W + "default"))
        self._usual = next((style.get(W + "styleId") for style in usual), None)
        self._defaults = list(styles.iter(W + "rPrDefault"))
        background = find(document, "background")
        self._paper = _colour(None if background is None else background.get(W + "color"))

    def properties(self, run: Any, paragraph: Any) -> dict[str, Any]:
        """A run's own properties, and those that its styles give it, by their names."""
        sources = [run, *self._lineage(value(run, "rPr/rStyle")), *self.styles_of(paragraph)]
        return {
            local_name(setting): setting
            for source in reversed([*sources, *self._defaults])
            for settings in source.iterchildren(W + "rPr")
            for setting in settings
        }

    def is_hidden(self, run: Any, properties: dict[str, Any]) -> bool:
        """Whether it is marked as hidden, struck out, transparent, tiny or its ground's colour."""
        if any(is_on(properties.get(name)) for name in ("vanish", "strike", "dstrike")):
            return True
        given = {name: setting.get(W + "val") for name, setting in properties.items()}
        if given.get("sz") in ("1", "2"):  # half points
            return True
        if "textFill" in properties and "textOutline" not in properties:
            for fill in properties["textFill"].iter("{*}noFill", "{*}alpha"):
                if fill.values() in ([], ["100000"]):
                    return True
        colour = _colour(given.get("color"))
        if highlight := _HIGHLIGHTS.get(given.get("highlight", "")):
            return _is_alike(colour or (0, 0, 0), highlight)
        # Word makes the automatic colour black or white, to suit the shading.
        return bool(colour) and all(_is_alike(colour, g) for g in self._grounds(run, properties))

    def _grounds(self, run: Any, properties: dict[str, Any]) -> Iterator[_Colour]:
        """The colours that may be behind a run. An empty one is unknown."""
        if shade := _shade([properties.get("shd")]):
            yield shade
            return
        for outer in run.iterancestors(W + "p", W + "tc", W + "tbl", W + "txbxContent"):
            name = local_name(outer)
            sources = [outer, *(self.styles_of(outer) if name == "p" else ())]
            if shade := _shade([find(source, f"{name}Pr/shd") for source in sources]):
                yield shade
                return
            if name == "txbxContent" or (name == "p" and _is_over_a_shape(outer)):
                yield ()
            for style in self._lineage(value(outer, "tblPr/tblStyle")):
                yield from filter(None, (_shade([shading]) for shading in style.iter(W + "shd")))
        yield self._paper or _WHITE

    def styles_of(self, paragraph: Any) -> Iterator[Any]:
        own = None if paragraph is None else value(paragraph, "pPr/pStyle")
        return self._lineage(own or self._usual)

    def _lineage(self, name: str | None) -> Iterator[Any]:
        """A style, and those that it is based on."""
        seen = set()
        while name is not None and name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = value(self._styles[name], "basedOn")


def _is_over_a_shape(paragraph: Any) -> bool:
    near = (p for p in (paragraph, paragraph.getprevious()) if p is not None)
    return any(a.get("behindDoc") in ("1", "true") for p in near for a in p.iter("{*}anchor"))


def _shade(shadings: list[Any]) -> _Colour:
    """The colour of the first shading that is given."""
    for shading in (shading for shading in shadings if shading is not None):
        fill, pattern = _colour(shading.get(W + "fill")), shading.get(W + "val", "")
        if dots := re.fullmatch(r"pct(\d+)|solid", pattern):
            share = int(dots[1] or 100) / 100
            pairs = zip(_colour(shading.get(W + "color")) or (0,) * 3, fill or _WHITE, strict=True)
            return tuple(round(share * ink + (1 - share) * paper) for ink, paper in pairs)
        return fill
    return ()


def _colour(code: str | None) -> _Colour:
    """Empty where it is automatic."""
    return tuple(bytes.fromhex(code)) if code and re.fullmatch("[0-9a-fA-F]{6}", code) else ()


def _is_alike(one: _Colour, other: _Colour) -> bool:
    differences = (max(a, BLACK) - max(b, BLACK) for a, b in zip(one, other, strict=True))
    return bool(other) and max(map(abs, differences)) <= FAINT
