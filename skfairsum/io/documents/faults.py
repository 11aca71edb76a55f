"""Why a document is refused, and the mend."""

from pathlib import Path


def too_large(
    path: Path, limit: str, mend: str = "Split it, or save a copy with only its text."
) -> ValueError:
    return ValueError(f"{path} is over the limit of {limit}. {mend}")


def damaged(path: Path) -> ValueError:
    ending = path.suffix.lower()
    return ValueError(
        f"{path} is damaged, or is not a {ending} file. Copy it again, or open it and save it "
        f"again as {ending}."
    )


def encrypted(path: Path) -> ValueError:
    return ValueError(f"{path} is encrypted. Open it and save a copy without the password.")


def scanned(path: Path, where: str = "") -> ValueError:
    return ValueError(
        f"{path} has a picture{where} that may be a scan, and cannot be read. Run text recognition "
        "(OCR) on it or type it in. If it holds no text, save a copy without it."
    )
