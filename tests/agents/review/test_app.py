import pytest
from fastapi.testclient import TestClient

from kspeech.agents.drafts import DraftClip
from kspeech.agents.review.app import create_app
from kspeech.agents.review.views import differences
from kspeech.agents.store import Store


def client_of(shop, token=None, url="http://127.0.0.1:8765"):
    return TestClient(create_app(Store(shop.out), token), base_url=url)


def decision(draft, reviewer, action="approve"):
    return {"id": draft.id, "revision": draft.revision, "reviewer": reviewer, "action": action}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Content-Type": "text/plain"},
        {"Host": "other.example:8765", "Origin": "http://other.example:8765"},
    ],
)
def test_another_site_cannot_decide(shop, headers):
    shop.write("ice").build()
    response = client_of(shop).post("/api/decide", json=decision(shop.draft("ice"), "Kim"), headers=headers)
    assert response.status_code in (403, 415)
    assert shop.draft("ice").state == "waiting"


def test_a_shared_app_needs_its_token_once(shop):
    shop.write("ice").build()
    client = client_of(shop, "the-token", "http://lab.example:8765")
    assert [client.get(path).status_code for path in ("/", "/api/setup", "/?token=잘못")] == [401] * 3
    assert client.get("/?token=the-token").status_code == 200
    assert client.post("/api/next", json={"reviewer": "Kim"}).json()["draft"]["id"] == "bbh-ice"


@pytest.mark.parametrize("path", ["../secret.wav", "link.wav", "review/drafts.sqlite"])
def test_only_the_benchs_own_media_is_served(shop, tmp_path, path):
    shop.write("ice").build()
    (tmp_path / "secret.wav").write_bytes(b"secret")
    (shop.out / "link.wav").symlink_to(tmp_path / "secret.wav")
    shop.desk.store.show_clips(shop.draft("ice").version, [DraftClip(path=path, language="ko", role="draft")])
    assert client_of(shop).get("/api/media", params={"draft": "bbh-ice", "clip": path}).status_code in (400, 404)


def test_a_second_reviewer_is_blind_to_the_first_and_a_third_settles(shop):
    shop.write("ice").build(reviewers=2)
    client, draft = client_of(shop), shop.draft("ice")
    client.post("/api/decide", json=decision(draft, "Kim", "reject") | {"comment": "awkward"})
    seen = client.post("/api/next", json={"reviewer": "Lee"})
    assert seen.json()["draft"]["id"] == draft.id
    assert "Kim" not in seen.text
    assert "awkward" not in seen.text
    client.post("/api/decide", json=decision(draft, "Lee"))
    assert client.post("/api/decide", json=decision(draft, "Park")).json()["why"] == "stale"
    client.post("/api/decide", json=decision(shop.draft("ice"), "Park"))
    assert shop.draft("ice").state == "approved"
    assert client.get("/api/coverage").json() | {"drafts": 1, "agreed": 0} == client.get("/api/coverage").json()


@pytest.mark.parametrize(
    ("expected", "heard", "language", "marked"),
    [
        ("사과 3개를 샀다.", "사과 세개를 샀다", "ko", ["", ""]),
        ("사과 3개를 안 샀다", "사과 4개를 샀다", "ko", ["세안", "네"]),
        ("I have 2 cats.", "i have two hats", "en", ["cats", "hats"]),
    ],
)
def test_only_audible_differences_are_marked(expected, heard, language, marked):
    sides = differences(expected, heard, language)
    assert ["".join(piece for piece, differs in side if differs) for side in sides] == marked
