"""Why a document is refused, and the mend."""


class UnreadableError(Exception):
    """Its arguments are the fault, which follows the file's name in the message, and the mend."""


def check_limit(size: float, limit: int, unit: str) -> None:
    if size > limit:
        raise too_large(limit, unit)


def too_large(limit: int, unit: str) -> UnreadableError:
    mend = "Split it, or save a copy with only its text."
    return UnreadableError(f"is over the limit of {limit:,} {unit}", mend)


def damaged(ending: str) -> UnreadableError:
    mend = f"Copy it again, or open it and save it again as {ending}."
    return UnreadableError(f"is damaged, or is not a {ending} file", mend)


def encrypted() -> UnreadableError:
    return UnreadableError("is encrypted", "Open it and save a copy without the password.")


def scanned(where: str = "") -> UnreadableError:
    return UnreadableError(
        f"has a picture{where} that may be a scan, and cannot be read",
        "Run text recognition (OCR) on it or type it in. If it holds no text, save a copy "
        "without it.",
    )
