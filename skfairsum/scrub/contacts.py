"""Recognize e-mail addresses, links, handles and phone numbers."""

import re
from collections.abc import Iterator

from skfairsum.scrub.spans import LIKELY, Span
from skfairsum.scrub.tokens import Tokens

_DOMAINS = "com|org|net|edu|gov|info|io|(?:ac|co|org|gov|edu|nhs|com)\\.[a-z]{2}"
_REST = r"""(?:[^\s<>"]*[^\s<>"'.,;:!?)\]*_])?"""
_AT, _DOT = r" ?[(\[]at[)\]] ?", r"(?:\.| ?[(\[]dot[)\]] ?| dot )"
_HINT = re.compile(rf"\.(?:(?:{_DOMAINS})\b|[a-z][a-z]/|(?<=(?i:www)\.))")
_ADDRESS = re.compile(
    rf"(?<![\w.+%-])(?P<email>(?:mailto:)?\w[\w.+%'-]{{0,63}}+"
    rf"(?:@\w[\w-]*+(?:\.\w[\w-]*+)*|{_AT}[\w-]++(?:{_DOT}[\w-]++)+"
    rf"| at [\w-]++(?: dot [\w-]++){{0,3}} dot (?:{_DOMAINS})\b))"
    rf"|(?P<link>\b(?:(?i:https?|ftp)://|(?i:www)\.(?=\w)){_REST}"
    rf"|(?<![\w.-])(?:[\w-]{{1,63}}+\.){{1,5}}(?:(?:{_DOMAINS})\b|[a-z][a-z](?=/\w{{3}}))(?:/{_REST})?)"
    r"|(?<![\w@])(?P<handle>@(?!\d+(?:[ap]m)?\b)\w(?:\.?\w)++)"
)
has_digits = re.compile(r"\d\d").search
_DIGITS = re.compile(
    r"[+(0-9](?<![\w$€£/.+-].)(?<!\d[,:].)(?:(?<=0)\d{1,4} ?/ ?(?=\d{3}))?"
    r"(?:[ .()-]{0,3}\d){6,16}+(?![\w%]|[/:,]\d)"
    r"(?P<extension>,? ?(?i:x|ext\.?) ?\d{1,5}\b)?"
)
_CALLING = re.compile(
    r"(?i)\b(?:call(?:ed|ing)?|(?:tele)?phone[ds]?|tel|cell|mobile|fax|text|ring|dial|whatsapp)\b"
    r"[^.!?\d]{0,25}\.?\s?\Z"
)
_NO_NUMBER = re.compile(
    r"(?:\d\d?[.-]\d\d?[.-]\d{4}|\d{4}([.-])\d\d?\1\d\d?)(?: .*)?"  # a date
    r"|(?:(?:19|20)\d\d[ -]*)+|\d+0 ?- ?\d+00|\d+\.\d+"  # years, a range, a fraction
)
_NORTH_AMERICAN = re.compile(r"[2-9]\d\d-\d{4}|(?:1[ .-]?)?\(?\d{3}[ .)-]+\d{3}[ .-]*\d{4}")
_DIAL_A_ZERO = ("GB", "FR", "AU", "IN")  # between them, the lengths of most countries' numbers
_DIAL_NO_ZERO = ("ES", "IT", "PL", "PT", "BR", "MX", "CN", "IN")
_GROUPED = re.compile(r"\d{3,5}(?:[ -]\d{2,5}){1,3}|\(\d\d\) ?\d{4,5}-\d{4}")


def contacts(tokens: Tokens) -> Iterator[Span]:
    text = tokens.text
    for match in _DIGITS.finditer(text) if has_digits in tokens.fired else ():
        start, end = match.span()
        start += text[start] == "(" and match[0].count("(") > match[0].count(")")
        number = text[start : end - len(match["extension"] or "")]
        is_called = _CALLING.search(text, max(start - 40, 0), start)
        is_plain = is_called or _NORTH_AMERICAN.fullmatch(number)
        if not _NO_NUMBER.fullmatch(number) and (is_plain or _can_be_dialled(number)):
            yield Span(start, end, "contact", LIKELY, "phone")
    has_sign = "@" in text or "://" in text or "at)" in text or "at]" in text or " dot " in text
    for match in _ADDRESS.finditer(text) if has_sign or _HINT.search(text) else ():
        yield Span(*match.span(), "contact", LIKELY, match.lastgroup or "")


def _can_be_dialled(number: str) -> bool:
    import phonenumbers

    if number.isdigit() and number[0] != "0":  # more often an id, so it must be in use
        is_whole = len(number) in (10, 11)
        return is_whole and phonenumbers.is_valid_number(phonenumbers.parse(number, "US"))
    if sum(map(str.isdigit, number)) < 9:
        return False
    if number.lstrip("(")[0] in "+0":
        return any(phonenumbers.is_possible_number_string(number, at) for at in _DIAL_A_ZERO)
    readings = (phonenumbers.parse(number, region) for region in _DIAL_NO_ZERO)
    return bool(_GROUPED.fullmatch(number)) and any(map(phonenumbers.is_valid_number, readings))
