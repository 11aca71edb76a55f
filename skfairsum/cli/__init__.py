"""The `skfairsum` command. A command's own imports wait until it runs, so `--help` is instant."""

from __future__ import annotations

import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from skfairsum.cli.arguments import build_parser, parse
from skfairsum.cli.stopping import interrupted_by_signals

__all__ = ["build_parser", "main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    options = parse(sys.argv[1:] if argv is None else argv)
    with warnings.catch_warnings(), interrupted_by_signals() as received:
        warnings.simplefilter("default", UserWarning)  # these are the command's own notes
        warnings.showwarning = lambda message, *_, **__: _say("warning", message)
        try:
            import_module(f"skfairsum.cli.{options.command}").run(options)
        except KeyboardInterrupt:
            _say("stopped", "unfinished files were not written")
            return 128 + (received[0] if received else signal.SIGINT)
        except BrokenPipeError:  # such as `| head`
            return 1
        except OSError as error:
            _say("error", f"{error.strerror}: {error.filename}" if error.filename else error)
            return 1
        except (ValueError, ImportError) as error:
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
