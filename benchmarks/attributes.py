"""English speakers re-voiced in Korean: source against rendered gender, pitch and rate.

    python -m benchmarks.attributes LIBRISPEECH_FOLDER [--profile FILE]

The folder has a metadata.csv with file_name, text, speaker and gender. Each speaker gives their first two clips.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from statistics import correlation, median

from kspeech.audio.render import Renderer, Script
from kspeech.audio.voices.casting import semitones
from kspeech.errors import CallFailed
from kspeech.files.tables import read_rows
from kspeech.records import Attributes
from kspeech.settings import load_profile

# Model-written, and no translation of the clips: only the speaker is carried over.
SENTENCES = [
    "오늘은 바람이 많이 붑니다.",
    "도서관은 어디에 있나요?",
    "저녁에 친구를 만나기로 했어요.",
    "창문을 조금만 열어 주세요.",
    "아이들이 마당에서 놀고 있다.",
    "내일 아침에 다시 전화할게요.",
    "이 길로 가면 바다가 나옵니다.",
    "할머니가 편지를 보내셨다.",
    "주말에는 집에서 쉬고 싶어요.",
    "버스가 곧 도착할 거예요.",
    "그는 조용히 문을 닫았다.",
    "따뜻한 차를 마시고 싶네요.",
    "가을이 되면 산이 아름답다.",
    "숙제를 벌써 다 끝냈어요.",
    "시장에서 과일을 샀습니다.",
    "동생은 그림을 잘 그린다.",
    "비가 오니까 우산을 가져가세요.",
    "여행 준비는 다 되었나요?",
    "고양이가 의자 위에서 잔다.",
    "음악을 들으면 기분이 좋아요.",
]


def scripts_for(corpus: Path) -> list[Script]:
    by_speaker = defaultdict(list)
    for row in read_rows(corpus / "metadata.csv", ["file_name", "text", "speaker", "gender"]):
        by_speaker[row.values["speaker"]].append(row.values)
    sources = (source for clips in by_speaker.values() for source in clips[:2])
    return [
        Script(
            sentence,
            "ko",
            attributes=Attributes(gender=source["gender"]),
            reference=corpus / source["file_name"],
            reference_text=source["text"].lower(),
        )
        for sentence, source in zip(SENTENCES, sources, strict=False)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--profile", default="cpu")
    given = parser.parse_args()
    scripts, renderer = scripts_for(given.corpus), Renderer(load_profile(given.profile))
    outcomes: Counter[tuple[str, str]] = Counter()
    pitches, rates = [], []
    print("| Source | Gender | Voice | Pitch (Hz) | Rate | Not kept |\n|---|---|---|---|---|---|")
    for script, clip in zip(scripts, renderer.render(scripts), strict=True):
        if isinstance(clip, CallFailed):
            raise clip
        source, made, found = clip.rendering.requested, clip.attributes, clip.rendering.outcomes
        assert source and source.pitch and source.rate and made.pitch and made.rate and script.reference
        pitches.append((source.pitch, made.pitch))
        rates.append((source.rate, made.rate))
        outcomes.update(found.items())
        lost = ", ".join(f"{name}: {outcome}" for name, outcome in found.items() if outcome != "kept")
        print(
            f"| {script.reference.stem} | {source.gender} | {clip.rendering.voice} "
            f"| {source.pitch:.0f} → {made.pitch:.0f} | {source.rate:.2f} → {made.rate:.2f} | {lost} |"
        )
    print(dict(sorted(outcomes.items())), renderer.tally, sep="\n")
    print(f"Pitch: median error {median(abs(semitones(*pair)) for pair in pitches):.2f} semitones")
    print(f"Rate: median error {median(abs(made / source - 1) for source, made in rates):.1%}")
    for name, pairs in (("Pitch", pitches), ("Rate", rates)):
        print(f"{name}: correlation {correlation(*zip(*pairs, strict=True)):.2f}")


if __name__ == "__main__":
    main()
