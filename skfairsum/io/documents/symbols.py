"""Tick boxes, raised digits, and what the codes of symbol fonts show."""

TICKED, UNTICKED = "☒", "☐"
BOXES = frozenset((TICKED, UNTICKED))
TICKS = frozenset("xX✓✔✕✖✗✘×√")  # what marks a box or a cell
# The private characters are Wingdings' boxes.
PLAIN_BOXES = str.maketrans("☑🗹🗷⊠⌧\uf0fd\uf0fe❏❐❑❒◻□\uf0a8", TICKED * 7 + UNTICKED * 7)
RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
POWER = r"[-+−]?[0-9]+"  # or a note's number

_FONTS = {
    "symbol": {
        **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾", 32)),
        **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 97)),
        **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨", 160)),
        **dict(enumerate("⇔⇐⇑⇒⇓◊〈®©™∑", 219)),
    },
    "wingdings": {
        **dict(zip(b"opqr\xa8x\xfd\xfe\xfc\xfbJKLCD(*", "☐☐☐☐☐☒☒☒✓✗☺😐☹👍👎☎✉", strict=True)),
        **dict(zip(b"lnv\x9f\xa7\xd8\xab\xdf\xe0\xe1\xe2\xe7\xe8", "●▪••▪•★←→↑↓←→", strict=True)),
    },
    "wingdings2": dict(zip(b"*\xa3QRSTOP", "☐☐☒☒☒☒✗✓", strict=True)),
}
# LibreOffice draws both fonts with one of its own, and keeps their codes.
_FONTS["opensymbol"] = _FONTS["symbol"] | {
    code: _FONTS["wingdings"][code] for code in b"oJ\xa7\xa8\xd8\xfb\xfc\xfd\xfe"
}


def symbol_font(name: str) -> str | None:
    """Which font of symbols a name such as "ABCDEF+Wingdings-Regular" stands for, if any."""
    name = name.rpartition("+")[2].lower().replace(" ", "").removesuffix("mt").partition("-")[0]
    return name if name in _FONTS or name.startswith(("wingdings", "webdings")) else None


def symbol(font: str, character: str) -> str:
    """What the character shows in that font, or U+FFFD. Word adds 0xF000 to a symbol's code."""
    code = ord(character) - 0xF000 * ("\uf000" <= character <= "\uf0ff")
    if code > 0xFF:
        return character
    return _FONTS.get(font, {}).get(code, " " if code == 32 else "\ufffd")
