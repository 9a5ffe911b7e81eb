"""The synthetic corpus that stands in when none is named: the bundled dialogues, rendered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from kspeech.audio.render import Clip, Renderer, Script, render_all
from kspeech.audio.voices import Voice
from kspeech.builder.corpora import Corpus
from kspeech.builder.corpora.merging import merged
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.builder.work import Work
from kspeech.errors import BadInput, ModelUnavailable
from kspeech.progress import say
from kspeech.records import LANGUAGES, Language, Rendering
from kspeech.runtime.cache import cache_folder
from kspeech.settings import CONFIGS, read_yaml

_NO_AGE = "left out: a synthetic voice has no true age."
_SAMPLE_NOTE = (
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


def render_dialogues(work: Work) -> tuple[dict[Language, Corpus], dict[str, Rendering]]:
    """A corpus for each language, in the cache, and how each line was made. One that fails its check is left out."""
    say("No corpus was named: building from the bundled sample dialogues, in synthetic voices.")
    source, renderer = work.source, Renderer(work.choose_voice(), accept_licences=work.request.accept_licences)
    lines = {line.name: line for line in _lines(renderer.voices)}
    rendered = render_all(renderer, {name: line.script for name, line in lines.items()}, "Rendering the dialogues")
    source.failed += (f"{name}: {failure}" for name, failure in rendered.failed.items())
    for name in rendered.rejected:
        source.leave_out(name, "check", "; ".join(rendered.reasons(name)), language=lines[name].script.language)
    corpora = {}
    for language in LANGUAGES:
        own = [line for line in lines.values() if line.script.language == language]
        if not (passed := [(line, rendered.passed[line.name]) for line in own if line.name in rendered.passed]):
            first = "; ".join(rendered.reasons(own[0].name))
            raise ModelUnavailable(f"No line of the sample dialogues could be rendered in '{language}': {first}")
        said = merged([_subcorpus(passed)], language).utterances
        corpora[language] = Corpus(language, [replace(each, licence=renderer.licence.source) for each in said], [])
    source.stated["sample"] = True
    source.notes.append(_SAMPLE_NOTE)
    work.record_voice(renderer)
    return corpora, {name: clip.rendering for name, clip in rendered.passed.items()}


def mark_synthetic(work: Work, renderings: Mapping[str, Rendering]) -> None:
    for place, item in enumerate(work.items):
        heard = [renderings[source] for source in item.sources]
        together = {
            "voice": "+".join(sorted({each.voice for each in heard})),
            "takes": max(each.takes for each in heard),
            "accented": any(each.accented for each in heard),
        }
        work.items[place] = item.model_copy(update={"rendering": heard[0].model_copy(update=together)})
    no_age = {"shortfall": _NO_AGE}
    work.summaries = [each.model_copy(update=no_age) if each.task == "age" else each for each in work.summaries]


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


def _subcorpus(rendered: Sequence[tuple[_Line, Clip]]) -> Subcorpus:
    """It has no ages: a synthetic voice has no true one."""
    subcorpus = Subcorpus.of_unknown_terms("Corpus folder")
    for line, clip in rendered:
        clip.copy_to(path := cache_folder("dialogues", clip.path.stem) / f"{line.name}.wav")
        voice, text = line.voice, line.script.text
        subcorpus.add(
            line.name, path, text, speaker=voice.name, gender=voice.gender, session=line.dialogue, topic=line.topic
        )
    return subcorpus
