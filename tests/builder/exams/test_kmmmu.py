import hashlib
import socket

import pytest

from kspeech.api.benches import check_scorable
from kspeech.api.build import build
from kspeech.errors import BadInput
from kspeech.sources import images
from kspeech.sources.images import HOSTS_VARIABLE, ImageLost, fetch_image, is_public
from tests.support.exams import built, kmmmu_row, picture
from tests.support.hub import QuietHandler, serving
from tests.support.published import write_csv


class Pictures(QuietHandler):
    def do_GET(self):
        self.server.hosts.append(self.headers["Host"])
        self.answer(*self.server.pages.get(self.path, (404,)))


@pytest.fixture
def site(monkeypatch):
    """Every name resolves to this server, and only the name `named.test` is allowed."""
    pages = {
        "/a.png": (200, picture()),
        "/b": (200, picture("blue", "JPEG")),
        "/page": (200, b"<html>"),
        "/busy": (503,),
    }
    resolve = socket.getaddrinfo
    with serving(Pictures, pages=pages, hosts=[]) as server:
        monkeypatch.setattr(
            socket, "getaddrinfo", lambda *_, **__: resolve("127.0.0.1", server.server_port, type=socket.SOCK_STREAM)
        )
        monkeypatch.setenv(HOSTS_VARIABLE, "named.test")
        server.named, server.unnamed = (f"http://{name}.test:{server.server_port}" for name in ("named", "other"))
        yield server


def test_images_are_fetched_once_hashed_and_counted_when_lost(site, tmp_path):
    paths = (["/a.png", "/b"], ["/a.png"], ["/a.png", "/gone"], ["/page"], ["/busy"])
    source = write_csv(
        tmp_path / "kmmmu.csv", [kmmmu_row(links=[site.named + path for path in some]) for some in paths]
    )
    result = build("kmmmu", source=source, out=tmp_path / "bench")
    first, _, gone, page, busy = result.bench.items
    assert first.images[0] == f"images/{hashlib.sha256(picture()).hexdigest()}.png" and first.images[1].endswith(".jpg")
    assert result.bench.file(first.images[0]).read_bytes() == picture() and not first.skip
    assert "404" in gone.skip and "not a whole PNG" in page.skip and "503" in busy.skip
    assert any(
        note.startswith("3 of 5 images are lost, so 3 items are skipped") for note in result.bench.manifest.notes
    )
    assert result.failed == [f"{site.named}/busy: its server answered 503"]
    assert set(site.hosts) == {site.named.removeprefix("http://")}

    site.pages |= {"/a.png": (200, picture("green")), "/busy": (200, picture("black"))}
    again = build("kmmmu", source=source, out=tmp_path / "other")
    assert again.bench.items[0].images == first.images and not again.bench.items[4].skip
    assert site.requests.count("/a.png") == 1


def test_a_private_address_that_only_the_data_names_is_never_asked(site):
    for link in (f"{site.unnamed}/a.png", f"{site.url}/a.png"):
        with pytest.raises(ImageLost, match="private address"):
            fetch_image(link)
    assert site.requests == []
    site.pages["/away"] = (302, b"", {"Location": f"{site.unnamed}/a.png"})
    with pytest.raises(ImageLost, match="private address"):
        fetch_image(f"{site.named}/away")
    assert site.requests == ["/away"]


def test_redirects_and_sizes_are_bounded(site, monkeypatch):
    site.pages |= {"/moved": (301, b"", {"Location": "/a.png"}), "/loop": (302, b"", {"Location": "/loop"})}
    assert fetch_image(f"{site.named}/moved") == picture()
    with pytest.raises(ImageLost, match="redirects too often"):
        fetch_image(f"{site.named}/loop")
    monkeypatch.setattr(images, "MAX_PIXELS", 10)
    with pytest.raises(ImageLost, match="pixels"):
        fetch_image(f"{site.named}/b")
    monkeypatch.setattr(images, "MAX_IMAGE_BYTES", 10)
    with pytest.raises(ImageLost, match="over the limit"):
        fetch_image(f"{site.named}/b")


def test_a_link_cannot_name_a_file_outside_the_copy(site, tmp_path):
    (tmp_path / "own.png").write_bytes(picture())
    links = [(tmp_path / "own.png").as_uri(), str(tmp_path / "own.png"), "../own.png"]
    source = write_csv(tmp_path / "copy/kmmmu.csv", [kmmmu_row(links=[link]) for link in links])
    items = built("kmmmu", source.parent, tmp_path)[1].values()
    assert {item.skip for item in items} == {"an image is lost: its link is not an http or https address"}


def test_which_addresses_are_public():
    private = [
        "10.0.0.1",
        "192.168.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ]
    assert not any(map(is_public, private))
    assert all(map(is_public, ["93.184.216.34", "2a00:1450::1"]))


def test_each_question_type_gets_a_scorer_that_can_mark_it(tmp_path):
    rows = [
        kmmmu_row("객관식(단일정답)", "4", question="값은?\n① 4 ② 8 ③ 12 ④ 16"),
        kmmmu_row("객관식(단일정답)", "②"),
        kmmmu_row("객관식(단일정답)", "1", question="값은?\n① 4\n② 8\n단, 양수이다."),
        kmmmu_row("객관식(복수정답)", "ㄱ,ㄷ"),
        kmmmu_row("주관식(숫자)", "0.50"),
        kmmmu_row("numeric", "2π + 1"),
        kmmmu_row("주관식(단답형)", "서울"),
        kmmmu_row("서술형", "물이 증발한다."),
    ]
    bench, items = built("kmmmu", write_csv(tmp_path / "kmmmu.csv", rows), tmp_path)
    assert [(item.task, item.scorer, item.answers) for item in items.values()] == [
        ("single_choice", "choice", ["16"]),
        ("single_choice", "selection", ["②"]),
        ("single_choice", "selection", ["1"]),
        ("multiple_answer", "selection", ["ㄱ,ㄷ"]),
        ("numeric", "number", ["0.50"]),
        ("numeric", "reference", ["2π + 1"]),
        ("short_text", "short", ["서울"]),
        ("essay", "reference", ["물이 증발한다."]),
    ]
    check_scorable(bench)
    assert "단, 양수이다." in items["kmmmu-0003"].prompt
    assert "discipline, visual_type, hard, korean-specific are unavailable" in bench.manifest.notes[0]


def test_labels_in_the_table_itself_are_used(tmp_path):
    row = {**kmmmu_row(), "Discipline": "law", "visual_type": "map", "is_hard": "True", "korean_specific": "0"}
    bench, items = built("kmmmu", write_csv(tmp_path / "kmmmu.csv", [row]), tmp_path)
    assert (items["kmmmu-0001"].groups, items["kmmmu-0001"].tags) == (
        {"discipline": "law", "visual_type": "map"},
        ["hard"],
    )
    assert bench.manifest.notes[0].startswith("Scores by korean-specific are unavailable")


@pytest.mark.parametrize(
    ("row", "said"),
    [(kmmmu_row("듣기"), "question type '듣기'"), ({**kmmmu_row(), "image_link": "[f()]"}, "not a list")],
)
def test_an_unknown_form_stops_at_its_row(tmp_path, row, said):
    with pytest.raises(BadInput, match=f"line 2: .*{said}"):
        built("kmmmu", write_csv(tmp_path / "kmmmu.csv", [row]), tmp_path)
