import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option


def command(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="Read this instead of standard input.")] = None,
    language: Annotated[Literal["ko", "en"], Option(case_sensitive=False, help="The language of the text.")] = "ko",
) -> None:
    """Turn written text into its spoken form, line by line.

    Reads UTF-8, CP949 or UTF-16 and writes UTF-8. Readings in doubt are listed on standard error, by line.
    """
    from kspeech.api.normalize import normalize
    from kspeech.files import decode_text, read_text

    # Someone who is typing sees each line answered at once.
    chunks = sys.stdin.buffer if sys.stdin.isatty() else iter(sys.stdin.buffer.read, b"")
    texts = [read_text(file)] if file else (decode_text(chunk, "standard input") for chunk in chunks)
    on_screen = sys.stdout.isatty()
    for number, line in enumerate((line for text in texts for line in normalize(text, language)), 1):
        sys.stdout.buffer.write(f"{line.text}\n".encode())
        if on_screen:
            sys.stdout.buffer.flush()
        if line.flags:
            _show_flags(number, line.flags)


def _show_flags(number: int, flags: tuple[str, ...]) -> None:
    from kspeech.progress import printable

    sys.stderr.write(printable("".join(f"line {number}: {flag}\n" for flag in flags)))
