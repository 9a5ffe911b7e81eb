"""The command line. Each command is one module, which imports what it needs only when it runs."""

import errno
import gc
import importlib
import io
import os
import sqlite3
import sys

import typer

from kspeech import __version__
from kspeech.errors import KspeechError

COMMANDS = (
    "demo",
    "benches",
    "build",
    "review",
    "status",
    "plant",
    "eval",
    "score",
    "report",
    "suspects",
    "filter",
    "tag",
    "normalize",
    "speak",
    "check",
    "voice-share",
    "export",
    "doctor",
)

_INTERRUPTED = 130
_MAKE_ROOM = " Make room on the disk and repeat the command to continue."

app = typer.Typer(
    help="Build Korean speech benchmarks and measure a speech model's English-Korean gap.",
    no_args_is_help=True,
    add_completion=False,
    # Rich's help takes longer to draw than the rest of the start-up, and its tracebacks can show keys.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"kspeech {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version and exit."),
) -> None:
    pass


for _name in COMMANDS:
    _command = importlib.import_module(f"kspeech.cli.{_name.replace('-', '_')}").command
    app.command(_name, short_help=(_command.__doc__ or "").partition("\n")[0])(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Hangul has to get through a pipe on Windows, and a cluster job with no locale.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Commands make many records and few cycles, and the default would walk them all again and again.
    gc.set_threshold(20_000)
    try:
        app(prog_name="kspeech")
    except SystemExit as ending:
        if ending.code == _INTERRUPTED:
            # Everything is saved by now, and a model still at work in a thread would abort Python's own shutdown.
            sys.stdout.flush()
            os._exit(_INTERRUPTED)
        raise
    except KspeechError as error:
        _stop(str(error), error.exit_status)
    except OSError as error:
        advice = _MAKE_ROOM if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
        _stop(f"{error}.{advice}", 1)
    except sqlite3.OperationalError as error:
        _stop(f"The cache or the review store cannot be written: {error}.{_MAKE_ROOM}", 1)


def _stop(message: str, status: int) -> None:
    from kspeech.progress import say

    say(f"Error: {message}", style="red")
    sys.exit(status)
