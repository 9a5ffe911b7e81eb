"""Model-written exams in the layouts of the Korean ones."""

import io
import json

from PIL import Image

from kspeech.api.build import build
from kspeech.evals.prompts import request_for
from tests.support.published import write_csv


def built(bench, source, tmp_path, **options):
    """The bench and its items by id."""
    result = build(bench, source=source, out=tmp_path / "bench", **options)
    return result.bench, {item.id: item for item in result.bench.items}


def question_text(item, medium):
    return request_for(item, medium, 1).text


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")
    return path


def picture(colour="red", kind="PNG", size=(8, 8)):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, kind)
    return buffer.getvalue()


def click_row(own_id, question="가장 큰 동물은?", choices=("개미", "고래", "참새", "토끼"), right=1, paragraph=""):
    return {
        "id": own_id,
        "paragraph": paragraph,
        "question": question,
        "choices": list(choices),
        "answer": choices[right],
    }


def kmmlu_row(question, answer=2, options=("1", "2.50", "007", "없음"), accuracy="0.25"):
    return {
        "question": question,
        "answer": answer,
        **dict(zip("ABCD", options, strict=True)),
        "Category": "Math",
        "Human Accuracy": accuracy,
    }


def kmmlu(folder, rows):
    write_csv(folder / "data/Korean-History-test.csv", rows)
    write_csv(folder / "data/Korean-History-dev.csv", [kmmlu_row(f"예제 {number}", 3) for number in range(6)])
    return folder


def kmmmu_row(kind="단답형", answer="서울", links=(), question="그림의 도시는 어디인가?"):
    return {"question": question, "answer": answer, "question_type": kind, "image_link": repr(list(links))}
