"""The `skfairsum` command. A command's own imports wait until it runs, so `--help` is instant."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from skfairsum.cli.arguments import build_parser

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    options = build_parser().parse_args(argv)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: _say("warning", message)
        try:
            import_module(f"skfairsum.cli.{options.command}").run(options)
        except KeyboardInterrupt:
            _say("stopped", "unfinished files were not written")
            return 130
        except BrokenPipeError:  # such as `| head`
            return 1
        except (ValueError, OSError, ImportError) as error:
            _say("error", error)
            return 1
        except Exception as error:
            if sys.flags.dev_mode:
                raise
            _say("error", f"{type(error).__name__}: {error} (PYTHONDEVMODE=1 shows where)")
            return 1
    return 0


def _say(kind: str, message: object) -> None:
    print(f"skfairsum: {kind}: {' '.join(str(message).split())}", file=sys.stderr)
