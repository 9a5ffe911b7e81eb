"""Small corpora with made-up sentences and tones for speech."""

import csv
import random

from kspeech.audio.sound import Sound
from tests.support.benches import tone

NOUNS = {
    "ko": "학교 바다 사과 우산 기차 시장 친구 음악 가방 신문 커피 마을 창문 안경 모자 편지 의자 공원 병원 지갑".split(),  # noqa: SIM905
    "en": "school ocean apple umbrella tiger market friend music basket letter coffee village window pencil".split(),  # noqa: SIM905
}
_FRAMES = {"ko": "{}에서 {}도 {}도 {}도 보았다.", "en": "The {}, the {} and the {} are in the {}."}


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def write_clip(path, seconds=0.5, pitch=220, gain=1.0, rate=16_000):
    sound = Sound(tone(pitch, seconds, rate).samples * gain, rate)
    if path.suffix == ".pcm":
        return write(path, sound.encoded()[44:])
    return write(path, sound.encoded("FLAC" if path.suffix == ".flac" else "WAV"))


def write_metadata(folder, rows):
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "metadata.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
    return folder


def people(genders=("female", "male"), ages=(24, 35, 57), each=2):
    return [(gender, age) for gender in genders for age in ages for _ in range(each)]


def plain_corpus(folder, language="ko", speakers=None, clips=6, prefix=""):
    """A `metadata.csv` folder in which women's clips are longer, louder and at another rate than men's."""
    rng, rows = random.Random(language + prefix), []
    for speaker, (gender, age) in enumerate(people() if speakers is None else speakers):
        for number in range(clips):
            name, female = f"clips/{prefix}{gender}_{speaker}_{number}.wav", gender == "female"
            seconds, gain = 0.3 + 0.2 * female + rng.random() / 5, 0.1 + 2 * female
            write_clip(folder / name, seconds, 100 + 20 * speaker + number, gain, 22_050 if female else 8000)
            text = _FRAMES[language].format(*rng.sample(NOUNS[language], 4))
            rows.append({"file_name": name, "text": text, "speaker": f"s{speaker}", "gender": gender, "age": age})
    return write_metadata(folder, rows)


def metadata_rows(folder):
    with (folder / "metadata.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
