"""The versions that a result depends on."""

import platform
from importlib.metadata import version

from skfairsum import __version__

_PACKAGES = (
    *("scikit-learn", "numpy", "scipy", "pandas", "keras", "tensorflow"),
    *("sentencex", "tokenizers", "wordllama"),
    *("nicknames", "stopwordsiso", "phonenumberslite", "anyascii"),  # the scrubber's lists
)


def versions() -> dict[str, str]:
    own = {"skfairsum": __version__, "python": platform.python_version()}
    return own | {package: _version(package) for package in _PACKAGES}


def _version(package: str) -> str:
    try:
        return version(package)
    except ImportError:  # such as TensorFlow installed as tensorflow-cpu
        return "unknown"
