"""The synthetic corpus that stands in when none is named: the bundled dialogues, rendered."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from kspeech.audio.render import Clip, Renderer, Script, render_all
from kspeech.audio.voices import Voice
from kspeech.bench import LeftOut
from kspeech.builder.corpora import Corpus, read_corpora
from kspeech.cache import cache_folder, content_key
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.files import write_text
from kspeech.records import LANGUAGES, Item, Language, Rendering
from kspeech.settings import CONFIGS, read_yaml

NO_AGE = "left out: a synthetic voice has no true age."
SAMPLE_NOTE = (
    "No corpus was named, so the speech is synthetic, rendered from bundled model-written dialogues. "
    "It shows the workflow and ranks nothing. Name real recordings with --corpus and --english-corpus."
)


@dataclass(frozen=True)
class _Line:
    name: str
    script: Script
    voice: Voice
    dialogue: str
    topic: str


@dataclass
class Dialogues:
    corpora: dict[Language, Corpus] = field(default_factory=dict)
    failed: list[str] = field(default_factory=list)
    renderings: dict[str, Rendering] = field(default_factory=dict)
    """By `Utterance.source`."""

    def with_rendering(self, item: Item) -> Item:
        """The item, marked as synthetic speech."""
        heard = [self.renderings[source] for source in item.sources if source in self.renderings]
        if not heard:
            return item
        together = {
            "voice": "+".join(sorted({each.voice for each in heard})),
            "takes": max(each.takes for each in heard),
            "accented": any(each.accented for each in heard),
        }
        return item.model_copy(update={"rendering": heard[0].model_copy(update=together)})


def render_dialogues(renderer: Renderer) -> Dialogues:
    """A corpus for each language, in the cache. A line that was not heard to say its text is left out."""
    lines = {line.name: line for line in _lines(renderer.voices)}
    rendered = render_all(renderer, {name: line.script for name, line in lines.items()}, "Rendering the dialogues")
    dialogues = Dialogues(
        failed=[f"{name}: {failure}" for name, failure in rendered.failed.items()],
        renderings={name: clip.rendering for name, clip in rendered.passed.items()},
    )
    passed = [(lines[name], clip) for name, clip in rendered.passed.items()]
    left_out = [
        LeftOut(id=name, stage="check", reason="; ".join(rendered.reasons(name)), language=lines[name].script.language)
        for name in rendered.rejected
    ]
    for language in LANGUAGES:
        if not (own := [(line, clip) for line, clip in passed if line.script.language == language]):
            first = next(iter([*dialogues.failed, *(entry.reason for entry in left_out)]))
            raise ModelUnavailable(f"No line of the sample dialogues could be rendered in '{language}': {first}")
        corpus = read_corpora([_corpus_folder(own)], language)
        dialogues.corpora[language] = replace(
            corpus,
            utterances=[replace(each, licence=renderer.licence.source) for each in corpus.utterances],
            licences=[renderer.licence],
            left_out=[entry for entry in left_out if entry.language == language],
        )
    return dialogues


def _lines(voices: Sequence[Voice]) -> list[_Line]:
    lines = []
    for language, dialogue in product(LANGUAGES, read_yaml(CONFIGS / "samples" / "dialogues.yaml")):
        for number, line in enumerate(dialogue["lines"], 1):
            name, voice = f"{dialogue['name']}-{language}-{number}", _cast(line["speaker"], voices)
            script = Script(line[language], language, voice=voice.name)
            lines.append(_Line(name, script, voice, dialogue["name"], dialogue["topic"][language]))
    return lines


def _cast(speaker: str, voices: Sequence[Voice]) -> Voice:
    """`female 2` is the second female voice."""
    gender, number = speaker.split()
    fitting = [voice for voice in voices if voice.gender == gender]
    if len(fitting) < int(number):
        raise BadInput("The sample dialogues need a profile with two female and two male voices. Or name a --corpus.")
    return fitting[int(number) - 1]


def _corpus_folder(rendered: Sequence[tuple[_Line, Clip]]) -> Path:
    """It has no ages: a synthetic voice has no true one."""
    table = io.StringIO()
    rows = csv.writer(table, lineterminator="\n")
    rows.writerow(["file_name", "text", "speaker", "gender", "session", "topic"])
    for line, _ in rendered:
        rows.writerow(
            [f"{line.name}.wav", line.script.text, line.voice.name, line.voice.gender, line.dialogue, line.topic]
        )
    folder = cache_folder("dialogues", content_key(table.getvalue(), [clip.path.name for _, clip in rendered]))
    for line, clip in rendered:
        clip.copy_to(folder / f"{line.name}.wav")
    write_text(folder / "metadata.csv", table.getvalue())
    return folder
