"""How many planted faults the checker catches, and how many clean clips it flags.

    python -m benchmarks.planted_faults --korean DIR --english DIR [--part tuning|test] [--only real|rendered]

The folders are corpora of real recordings. Their clips of up to 6 s are used, and each rendered clip is judged against
four texts, so that few clips need recognition. Transcripts and takes are cached: a second run takes seconds.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from kspeech.audio.effects import with_noise
from kspeech.audio.quality import Checker, Expected
from kspeech.audio.recognition import open_recognizer
from kspeech.audio.render.takes import TakeRequest, record_missing, take_path
from kspeech.audio.sound import Sound
from kspeech.audio.voices import Delivery, open_synthesizer
from kspeech.bench import seeded
from kspeech.builder.corpora import Utterance, read_corpora
from kspeech.progress import tracked
from kspeech.records import OPTION_LABELS, Language
from kspeech.settings import Profile, load_profile
from kspeech.spoken import spoken_form
from kspeech.text.korean.hangul import hangul_share

REAL_CLIPS: dict[str, dict[Language, slice]] = {
    "tuning": {"ko": slice(0, 10), "en": slice(0, 6)},
    "test": {"ko": slice(10, 38), "en": slice(6, 18)},
}
RENDERED_CLIPS = {"tuning": slice(0, 16), "test": slice(16, None)}
LONGEST_REAL_CLIP = 6.0


@dataclass(frozen=True)
class Case:
    kind: str
    expected: Expected


def cut_ending(utterance: Utterance) -> Sound:
    """Without the last 10 to 40% of its speech."""
    sound = utterance.sound()
    energy = np.convolve(np.square(sound.samples), np.ones(sound.rate // 50), "same")
    speaking = np.flatnonzero(energy > energy.max() / 300) / sound.rate
    return sound.between(0, speaking[-1] - seeded("cut", utterance.id).uniform(0.1, 0.4) * np.ptp(speaking))


def silence(utterance: Utterance) -> Sound:
    """Digital silence, or the hiss of an empty room."""
    sound, random = utterance.sound(), seeded("silence", utterance.id)
    hiss = np.random.default_rng(random.getrandbits(32)).standard_normal(len(sound.samples), np.float32)
    return Sound(hiss * np.float32(random.choice([0, 1e-4, 3e-3])), sound.rate)


def loud_noise(utterance: Utterance) -> Sound:
    random = seeded("noise", utterance.id)
    return with_noise(utterance.sound(), random.uniform(-5, 5), random.getrandbits(32))


def real_cases(folder: Path, language: Language, part: str) -> Iterator[Case]:
    corpus = read_corpora([folder], language)
    short = list({each.text: each for each in corpus.utterances if (each.seconds or 0) <= LONGEST_REAL_CLIP}.values())
    seeded("planted faults", language).shuffle(short)
    for utterance in short[REAL_CLIPS[part][language]]:
        # A text of the same length, so that the length check cannot give it away.
        others = (each.text for each in short if each is not utterance)
        wrong = min(others, key=lambda text: abs(len(text) - len(utterance.text)))
        yield Case("clean, real", Expected(utterance.sound, utterance.text, language))
        yield Case("wrong text", Expected(utterance.sound, wrong, language))
        for plant in (cut_ending, silence, loud_noise):
            yield Case(plant.__name__.replace("_", " "), Expected(partial(plant, utterance), utterance.text, language))


def written(line: str, fault: str | None) -> tuple[str, list[str]]:
    """The text that a line's clip says, or the one against which that clip has a fault; and its options."""
    question, *options = line.split(" / ")
    question = re.sub(r"\{(.*?)\|(.*?)\}", r"\2" if fault == "changed number" else r"\1", question)
    question = re.sub(r"\[(.*?)\|(.*?)\]", r"\2" if fault == "lost negation" else r"\1", question)
    kept = {
        label: option.lstrip("*")
        for label, option in zip(OPTION_LABELS, options, strict=False)
        if fault == "missing option" or option[0] != "*"
    }
    return "\n".join([question, *(f"{label}. {option}" for label, option in kept.items())]), list(kept.values())


def rendered_cases(profile: Profile, part: str) -> Iterator[Case]:
    """First takes, with no retry, in every voice by turns."""
    synthesizer = open_synthesizer(profile.voice, profile.device)
    lines = [line for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines() if line[0] != "#"]
    takes = []
    for number, line in enumerate(lines[RENDERED_CLIPS[part]]):
        language: Language = "ko" if hangul_share(line) else "en"
        text = written(line, None)[0]
        delivery = Delivery(synthesizer.voices[number % len(synthesizer.voices)])
        request = TakeRequest(spoken_form(text, language).text, language, delivery, text)
        takes.append((line, take_path(request.spoken, language, delivery, synthesizer), request))
    for failure in record_missing({path: request for _, path, request in takes}, synthesizer).values():
        raise failure
    for line, path, request in takes:
        for fault in (None, "changed number", "lost negation", "missing option"):
            expected, options = written(line, fault)
            yield Case(fault or "clean, rendered", Expected(path, expected, request.language, options))


def report(cases: Sequence[Case], checker: Checker, verbose: bool) -> None:
    """A clip that fails even when clean catches any fault for free, so the last column leaves such clips out."""
    names = {"wrong text": "other words", "cut ending": "cut-off ending", "loud noise": "noise"}
    flagged, named = defaultdict(list), defaultdict(list)
    checks = tracked(checker.check([case.expected for case in cases]), "Checking", len(cases))
    clean_passed = False
    for check, case in zip(checks, cases, strict=True):
        is_clean = case.kind.startswith("clean")
        is_named = any(reason.startswith(names.get(case.kind, case.kind)) for reason in check.reasons)
        flagged[f"{case.kind} ({case.expected.language})" if is_clean else case.kind].append(not check.passed)
        if is_clean:
            clean_passed = check.passed
        elif clean_passed:
            named[case.kind].append(is_named)
        if verbose and (not check.passed if is_clean else clean_passed and not is_named):
            print(f"{case.kind}: {case.expected.text!r} heard {check.heard!r} {check.reasons}")
    print("| Clips | Flagged | Fault named, where the clean clip passes |\n|---|---|---|")
    for kind, results in sorted(flagged.items()):
        by_name = f"{sum(named[kind])} of {len(named[kind])}" if kind in named else ""
        print(f"| {kind} | {sum(results)} of {len(results)} | {by_name} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--korean", type=Path, required=True)
    parser.add_argument("--english", type=Path, required=True)
    parser.add_argument("--part", choices=list(REAL_CLIPS), default="test")
    parser.add_argument("--only", choices=["real", "rendered"])
    parser.add_argument("--profile")
    parser.add_argument("--verbose", action="store_true", help="list the misses and the false alarms")
    arguments = parser.parse_args()
    profile = load_profile(arguments.profile)
    cases: list[Case] = []
    if arguments.only != "rendered":
        cases += real_cases(arguments.korean, "ko", arguments.part)
        cases += real_cases(arguments.english, "en", arguments.part)
    if arguments.only != "real":
        cases += rendered_cases(profile, arguments.part)
    report(cases, Checker(open_recognizer(profile.recognizer, profile.device), verdicts_only=True), arguments.verbose)


if __name__ == "__main__":
    main()
