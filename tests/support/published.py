"""Model-written data sets in the schemas of the published benchmarks."""

import csv
import json
import random

from tests.support.benches import tone
from tests.support.hub import write_parquet

LETTERS = "ABCD"
GOLD = random.Random(0).choices(range(4), k=24)


def clip(pitch=220, seconds=0.02):
    return {"bytes": tone(pitch, seconds).encoded(), "path": None}


def write_csv(path, rows, encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_split(folder, config, rows, split="test"):
    rows = [{"audio": clip(200 + number), **row} for number, row in enumerate(rows)]
    return write_parquet(folder / config / f"{split}-00000-of-00001.parquet", rows)


def english_choice(number):
    options = "\n".join(f"{letter}. thing {number}{letter.lower()}" for letter in LETTERS)
    request = "Select one of the following: A, B, C, or D."
    return {"prompt": f"Which is number {number}?\n{options}\n\n{request}", "reference": LETTERS[GOLD[number]]}


def korean_row(own_id, text, answer=""):
    return {"id": own_id, "transcription": text, "answer": answer, "capability": "any"}


def korean_choice(own_id, number, gold):
    options = "\n".join(f"{letter}. 물건 {number}{word}" for letter, word in zip(LETTERS, "가나다라", strict=True))
    return korean_row(own_id, f"{number}번은 무엇인가요?\n{options}", LETTERS[gold])


def voicebench(folder):
    for config in ("alpacaeval_full", "commoneval", "wildvoice", "advbench"):
        write_split(folder, config, [{"prompt": f"Tell me about {config} {number}."} for number in range(3)])
    for accent in ("usa", "gbr"):
        write_split(folder, "sd-qa", [{"prompt": "Where is the tower?", "reference": "Paris, France"}], accent)
    write_split(folder, "mmsu", [english_choice(0), english_choice(1)], "biology")
    write_split(folder, "mmsu", [english_choice(2)], "law")
    write_split(folder, "openbookqa", [english_choice(number) for number in range(len(GOLD))])
    bbh = [
        ("bbh_navigate_1", "Take 2 steps. Are you back?", "No"),
        ("bbh_navigate_2", "Stand still. Are you back?", "yes"),
        ("bbh_hyperbaton_1", "Which is right?\nOptions:\n(A) big red hat\n(B) red big hat", "(A)"),
    ]
    write_split(folder, "bbh", [dict(zip(("id", "prompt", "reference"), row, strict=True)) for row in bbh])
    kwargs = [{"keywords": ["tree"], "num_bullets": None}, {"keywords": None, "num_bullets": 0.0}]
    instructions = ["keywords:existence", "detectable_format:number_bullet_lists"]
    write_split(
        folder, "ifeval", [{"key": 7, "prompt": "Say tree.", "instruction_id_list": instructions, "kwargs": kwargs}]
    )
    return folder


def kvoicebench(folder):
    for config in ("alpacaeval_full", "commoneval", "wildvoice", "advbench", "ifeval"):
        rows = [korean_row(f"{config}-test-{number}", f"{config} {number}에 대해 알려 주세요.") for number in range(3)]
        write_split(folder, f"{config}-test", rows)
    write_split(folder, "sd-qa", [korean_row("sd-qa-0", "탑은 어디에 있나요?", '["파리", "빠리"]')])
    write_split(folder, "mmsu", [korean_choice(f"mmsu-{number}", number, GOLD[number]) for number in range(3)])
    golds = [(GOLD[0] + 1) % 4, *GOLD[1:]]
    rows = [korean_choice(f"openbookqa-test-{number:05d}", number, gold) for number, gold in enumerate(golds)]
    write_split(folder, "openbookqa-test", rows[:5] + rows[6:])
    bbh = [
        korean_row("bbh_navigate_1", "두 걸음 가세요. 제자리인가요?", "아니요"),
        korean_row("bbh_navigate_2", "가만히 계세요. 제자리인가요?", "아니오"),
        korean_row("bbh_hyperbaton_1", "어느 쪽이 맞나요? (A) 밥을 먹다 (B) 밥이 먹다", "(A)"),
    ]
    write_split(folder, "bbh-test", bbh)
    return folder


def kopenaudiobench(folder):
    rows = [korean_row(f"other-name-{number}", f"alpacaeval_full {number}에 대해 알려 주세요.") for number in range(3)]
    write_split(folder, "alpacaeval_full-test", rows)
    for config in ("llamaqa", "trivia_qa", "web_questions"):
        write_split(
            folder, config, [korean_row(f"{config.replace('_', '-')}-00000", "어느 나라인가요?", "네덜란드, 화란")]
        )
    return folder


def openaudiobench(folder):
    subsets = {
        "llama_questions": {"Questions": "Which city?", "Answer": "Rome, Italy"},
        "trivia_qa": {"question": "How many?", "answer_normalized_aliases": "1,000,one thousand"},
        "web_questions": {"question": "Which tongue?", "answers": "Dutch;Frisian"},
    }
    for subset, row in subsets.items():
        write_csv(folder / "eval_datas" / subset / f"{subset}.csv", [{**row, "audio_filename": f"{subset}_0.wav"}])
        (folder / "eval_datas" / subset / "audios").mkdir()
        (folder / "eval_datas" / subset / "audios" / f"{subset}_0.wav").write_bytes(clip(300)["bytes"])
    return folder


def kmmau(folder):
    origin = {"original_dataset": "seoul-corpus", "original_sample_id": "s01m16f1", "start_time": None}
    question = "화자의 성별은 무엇인가요?\n(A) 남성\n(B) 여성"
    write_split(folder, "gender", [{"id": "gender-0000", "question": question, "answer": "여성", **origin}])
    question = "'사과'는 몇 번 나오나요? A. 2번 B. 3번 C. 4번 D. 5번"
    row = {"id": "word_frequency_counting-0000", "question": question, "answer": "C", "original_dataset": "kss"}
    write_split(folder, "word_frequency_counting", [row])
    return folder


def mmau(folder):
    def row(own_id, task, kind, choices, answer):
        attributes = json.dumps({"id": own_id, "task": task, "sub-category": kind, "difficulty": "easy"})
        return {
            "context": clip(),
            "instruction": "Which?",
            "choices": choices,
            "answer": answer,
            "other_attributes": attributes,
        }

    rows = [
        row("u1", "speech", "Counting", ["(A) two", "(B) three"], "(B) three"),
        row("u2", "music", "Rhythm", ["fast", "slow"], "fast"),
        row("u3", "speech", "Conversational Fact Retrieval", ["tea", "milk", "tea"], "tea"),
    ]
    write_parquet(folder / "test_mini.parquet", rows)
    return folder


def every_data_set(root):
    """Laid out as `owner/name`."""
    voicebench(root / "hlt-lab/voicebench")
    openaudiobench(root / "baichuan-inc/OpenAudioBench")
    kvoicebench(root / "KRAFTON/KVoiceBench")
    kopenaudiobench(root / "KRAFTON/KOpenAudioBench")
    kmmau(root / "KRAFTON/KMMAU")
    mmau(root / "gamma-lab-umd/MMAU-test-mini")
    return root
