import shutil
import subprocess
from collections import Counter
from statistics import fmean

import pytest
from PIL import Image, ImageDraw, ImageFont

from kspeech.builder.steps.ocr import Ocr
from kspeech.errors import BadInput
from kspeech.sources.readers.papers import read_boxes
from tests.support.agents import PROFILE, use_scripted_voice
from tests.support.exams import built, picture, write_json

PAPER = "kocsat_1st_Korean"
RED, BLUE, GREEN, WHITE = (255, 0, 0), (0, 0, 255), (0, 255, 0), (255, 255, 255)


def test_the_real_key(real_data, tmp_path):
    bench, items = built("konet", real_data("konet"), tmp_path)
    assert len(items) == 2377 and set(items) == set(read_boxes(real_data("konet") / "bboxes.json"))
    assert Counter(item.task for item in items.values()) == {"koeged": 400, "komged": 540, "kohged": 540, "kocsat": 897}
    assert Counter(len(item.choices) for item in items.values()) == {4: 1480, 5: 884, 0: 13}
    assert (items["kocsat_1st_Mathematics_16"].scorer, items["kocsat_1st_Mathematics_16"].answers) == ("number", ["2"])
    assert [name for name, item in items.items() if item.skip] == [f"kocsat_1st_English_{n:02d}" for n in range(1, 18)]
    rates = [item.human_error_rate for item in items.values() if item.human_error_rate is not None]
    assert (len(rates), min(rates), max(rates), round(fmean(rates), 3)) == (327, 0.106, 0.982, 0.509)
    maths = (item for item in items.values() if item.groups["subject"] in ("Mathematics", "MathematicsCalculus"))
    assert sum(item.points for item in maths if item.task == "kocsat") == 100
    assert sum(item.points is not None for item in items.values()) == 897
    assert "2377 of 2377 items have an answer but no question" in bench.manifest.notes[0]


def save_pdf(path, pages):
    path.parent.mkdir(parents=True, exist_ok=True)
    pages[0].save(path, save_all=True, append_images=pages[1:], resolution=144, quality=100, subsampling=0)


@pytest.fixture
def clone(tmp_path):
    utils = tmp_path / "KoNET/src/utils"
    write_json(utils / "answers.json", {PAPER: [5, 2], "kocsat_1st_MathematicsCalculus": [1, 2, 3, 4, 5, 1, 162, 3]})
    write_json(utils / "points.json", {PAPER: [2, 3]})
    write_json(utils / "errors.json", {f"{PAPER}_02": 61.5})
    boxes = [
        {"idx": f"{PAPER}_01", "img_path": [f"{PAPER}_0.png"], "bbox": [[0, 0, 700, 100], [0, 100, 350, 200]]},
        {"idx": f"{PAPER}_02", "img_path": [f"{PAPER}_1.png"], "bbox": [[0, 0, 700, 200]]},
    ]
    write_json(utils / "bboxes.json", boxes)
    return tmp_path / "KoNET"


def coloured_pages():
    first = Image.new("RGB", (700, 200), RED)
    first.paste(BLUE, (0, 100, 700, 200))
    return [first, Image.new("RGB", (700, 200), GREEN)]


def colours(path, *places):
    with Image.open(path) as image:
        return [tuple(255 * round(value / 255) for value in image.getpixel(place)) for place in places]


def test_questions_are_cut_out_of_the_pdfs(clone, tmp_path):
    pytest.importorskip("pypdfium2")
    save_pdf(tmp_path / "papers" / f"{PAPER}.pdf", coloured_pages())
    bench, items = built("konet", clone, tmp_path, papers=tmp_path / "papers")
    first, second = items[f"{PAPER}_01"], items[f"{PAPER}_02"]
    assert colours(bench.file(first.images[0]), (50, 50), (50, 150), (500, 150)) == [RED, BLUE, WHITE]
    assert colours(bench.file(second.images[0]), (50, 50)) == [GREEN]
    assert (first.answers, second.points, second.human_error_rate) == (["⑤"], 3, 0.615)
    unasked = items["kocsat_1st_MathematicsCalculus_29"]
    assert (unasked.answers, unasked.prompt, unasked.skip) == (["162"], None, None)
    assert list(built("konet", clone, tmp_path, papers=tmp_path / "papers", limit=2)[1]) == [first.id, second.id]


def test_the_generators_images_are_used_except_those_that_it_cuts_badly(clone, tmp_path):
    (clone / "data").mkdir()
    for number in ("01", "02"):
        (clone / f"data/{PAPER}_{number}.png").write_bytes(picture())
    (clone / "data/kocsat_1st_MathematicsCalculus_30.png").write_bytes(picture())
    coloured_pages()[1].save(clone / f"data/{PAPER}_1.png")
    _, items = built("konet", clone, tmp_path)
    assert [name for name, item in items.items() if item.images] == [f"{PAPER}_02", "kocsat_1st_MathematicsCalculus_30"]


def test_a_wrong_or_broken_pdf_is_named(clone, tmp_path):
    pytest.importorskip("pypdfium2")
    save_pdf(clone / f"{PAPER}.pdf", [Image.new("RGB", (100, 100))])
    notes = " ".join(built("konet", clone, tmp_path)[0].manifest.notes)
    assert "are smaller than" in notes and "has fewer pages" in notes
    (clone / f"{PAPER}.pdf").write_text("<html>")
    with pytest.raises(BadInput, match=f"{PAPER}.pdf: cannot be read as a PDF"):
        built("konet", clone, tmp_path)


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("answers", {PAPER: [6, 1]}, "not an option from 1 to 5"),
        ("answers", {PAPER: ["x", 1]}, "valid integer"),
        ("answers", {"toeic": [1]}, "not named like"),
        ("points", {PAPER: [2]}, "2 answers but 1 points"),
        ("errors", {f"{PAPER}_01": 140}, "not a percentage"),
    ],
)
def test_a_damaged_key_is_refused(clone, tmp_path, name, value, said):
    write_json(clone / f"src/utils/{name}.json", value)
    with pytest.raises(BadInput, match=said):
        built("konet", clone, tmp_path)


def test_konet_needs_the_users_own_copy(tmp_path):
    with pytest.raises(BadInput, match="not on the hub"):
        built("konet", None, tmp_path)


@pytest.fixture
def printed(clone):
    try:
        Ocr()
    except BadInput as error:
        pytest.skip(str(error))
    fonts = shutil.which("fc-list") and subprocess.check_output(["fc-list", "-f", "%{file}\n", ":lang=ko"], text=True)
    if not fonts:
        pytest.skip("no Korean font is installed")
    page = Image.new("RGB", (700, 200), WHITE)
    font = ImageFont.truetype(min(fonts.splitlines(), key=lambda name: ("Gothic.ttf" not in name, name)), 22)
    lines = "다음 중 가장 큰 동물은 무엇인가?\n① 작은 개미\n② 바다의 고래\n③ 하늘의 참새\n④ 산속의 토끼"
    ImageDraw.Draw(page).multiline_text((20, 12), lines, "black", font, spacing=14)
    page.save(clone / f"{PAPER}_1.png")
    return clone


def test_ocr_text_takes_the_place_of_the_image(printed, tmp_path):
    bench, items = built("konet", printed, tmp_path, ocr=True)
    item = items[f"{PAPER}_02"]
    assert "가장큰동물" in item.prompt.replace(" ", "") and "\n2)" in item.prompt and item.images == []
    assert bench.manifest.models["ocr"].startswith("tesseract")


def test_a_spoken_question_is_read_by_ocr_and_keeps_its_image(printed, tmp_path, monkeypatch):
    use_scripted_voice(monkeypatch)
    (tmp_path / "scripted.yaml").write_text(PROFILE)
    bench, items = built("konet", printed, tmp_path, spoken=True, profile=tmp_path / "scripted.yaml")
    (item,) = items.values()
    assert "동물" in item.spoken and "동물" not in item.prompt and item.audio and item.images
    assert {entry.reason for entry in bench.manifest.left_out} == {"there is no question to speak"}
