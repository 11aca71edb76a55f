"""Word's equations as one line of text, such as 1/2 or x^(n+1)."""

import re
from collections.abc import Callable
from typing import Any

from skfairsum.io.documents.word.markup import local_name
from skfairsum.text.words import word_set

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
STRUCTURES = word_set("f sSup sSub sSubSup sPre limLow limUpp nary acc d rad m mr eqArr func phant")
GAP = "\x01"  # a space, if letters or digits are on both sides

# What stands before an argument, by its name.
_SIGNS = {"den": "/", "sup": "^", "sub": "_", "lim": "_"}


def linear(element: Any, read: Callable[[Any], str]) -> str:
    """The text of one structure. `read` gives the text below an element."""
    name = local_name(element)
    arguments = [(local_name(child), read(child)) for child in element if child.tag[-2:] != "Pr"]

    def setting(key: str, default: str) -> str:
        found = element.find(f"{M}{name}Pr/{M}{key}")
        return default if found is None else found.get(M + "val", "")

    texts = [text for _, text in arguments]
    if name == "phant":  # it may only take room
        return "" if setting("show", "1") in ("0", "off", "false") else "".join(texts)
    if name == "d":
        return setting("begChr", "(") + setting("sepChr", "|").join(texts) + setting("endChr", ")")
    if name == "rad":
        *degree, base = texts
        return f"√({', '.join(filter(None, [*degree, base]))})"
    if name in ("m", "mr", "eqArr", "func"):
        return {"mr": ", ", "func": " "}.get(name, "; ").join(texts)
    text = setting("chr", "∫") if name == "nary" else ""
    for kind, argument in arguments:
        if kind in (*_SIGNS, "num") and argument:
            is_plain = re.fullmatch(r"[\w.]+|\([^()]*\)", argument)
            text += _SIGNS.get(kind, "") + (argument if is_plain else f"({argument})")
        else:
            text += " " * bool(text and argument) + argument
    # A fraction is set apart, or 2½ would read as 21/2.
    return GAP + text + GAP if name == "f" else text + setting("chr", "") * (name == "acc")
