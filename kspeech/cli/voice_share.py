from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kspeech.cli import options


def command(
    korean: Annotated[str, Argument(metavar="KOREAN", help="A corpus of people's recordings, with their text.")],
    english: Annotated[str, Argument(metavar="ENGLISH", help="The same in English. The sentences may differ.")],
    count: Annotated[int, Option(metavar="N", help="Sentences in each language.")] = 50,
    profile: options.Profile = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the figures here, as JSON.")] = None,
    accept_licence: Annotated[
        list[str] | None, Option(metavar="NAME", help="Accept a voice model's licence. Repeatable.")
    ] = None,
) -> None:
    """Measure a voice's share of a gap on your own recordings.

    The profile's voice reads the same sentences, and its recognizer hears both. Reports then quote this figure for
    clips of that voice. Repeating the command continues it.
    """
    from kspeech.api.voice_share import voice_share
    from kspeech.audio.voice_share import TUNED_AGAINST
    from kspeech.progress import printable
    from kspeech.records import LANGUAGE_NAMES

    found = voice_share(korean, english, count=count, profile=profile, out=out, accept_licences=accept_licence or ())
    print(printable(f"{found.engine}, heard by {found.recognizer}: character error rate, in points"))
    print(f"{'Sentences':>20}{'Speakers':>10}{'People':>8}{'Voice':>8}{'Added':>8}  95% interval")
    for language, row in found.languages.items():
        figures = f"{row.sentences:>10}{row.speakers:>10}{row.human:>8.1f}{row.rendered:>8.1f}{row.added:>+8.1f}"
        print(f"{LANGUAGE_NAMES[language]:<10}{figures}  [{row.low:.1f}, {row.high:.1f}]")
    share = found.share
    print(f"{'The share: Korean minus English':<46}{share.value:>+8.1f}  [{share.low:.1f}, {share.high:.1f}]")
    if any(row.resampled == "sentences" for row in found.languages.values()):
        print("With so few speakers, the interval does not allow for how speakers differ.")
    if listener := TUNED_AGAINST.get(found.engine):
        print(f"This voice was tuned against {listener}, so other listeners may find it harder.")
