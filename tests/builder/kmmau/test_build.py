import os
import random
import re
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
import soundfile

from kspeech.api.build import build
from kspeech.api.tag import tag
from kspeech.builder.corpora import Utterance
from kspeech.builder.kmmau.nouns import free_nouns
from kspeech.builder.kmmau.rules import GENERATORS
from kspeech.errors import BadInput
from tests.support.agents import Workshop, given
from tests.support.benches import edit_item
from tests.support.corpora import files_of, metadata_rows, people, plain_corpus, write, write_clip, write_metadata

DECADES = {"teens": 10, "twenties": 20, "thirties": 30, "fourties": 40, "fifties": 50, "sixties": 60, "seventies": 70}


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    return {language: plain_corpus(tmp_path_factory.mktemp(language), language) for language in ("ko", "en")}


def built(out, ko=(), en=(), **options):
    return build("kmmau", out=out, corpus=ko, english_corpus=en, **options).bench


def by_task(bench):
    groups = defaultdict(list)
    for item in bench.items:
        groups[item.task, item.language].append(item)
    return groups


def summary(bench, task, language="ko"):
    return next(each for each in bench.manifest.tasks if (each.task, each.language) == (task, language))


def right_options(item, rows):
    """Worked out again from the corpus's own table."""
    text = " ".join(row["text"] for row in rows).lower()
    if item.task == "gender":
        return [
            each
            for each in item.choices
            if each.lower() in (rows[0]["gender"], {"male": "남성", "female": "여성"}[rows[0]["gender"]])
        ]
    if item.task == "age":
        decade = int(DECADES.get(rows[0]["age"], rows[0]["age"])) // 10 * 10
        bounds = {each: [int(n) for n in re.findall(r"\d+", each)] or [10] for each in item.choices}
        return [
            each
            for each, (low, *high) in bounds.items()
            if (0 if re.search("이하|younger", each) else low)
            <= decade
            <= (99 if re.search("이상|older", each) else [low, *high][-1])
        ]
    if item.task == "word_order":
        assert [text.count(word) for word in item.choices] == [1] * 4
        return [(min if re.search("먼저|first", item.prompt) else max)(item.choices, key=text.index)]
    if item.task == "number_of_speakers":
        count = len({row["speaker"] for row in rows})
    else:
        count = text.count(re.search('[‘"](.+)[’"]', item.prompt)[1])
    return [each for each in item.choices if each.startswith(str(count))]


def audit(bench, folders):
    """Every answer is right, and nothing but listening tells the answers of a task apart."""
    tables = {
        language: {Path(row["file_name"]).stem: row for row in metadata_rows(folder)}
        for language, folder in folders.items()
    }
    for (task, language), items in by_task(bench).items():
        looks = defaultdict(list)
        for item in items:
            rows = [tables[language][source] for source in item.sources]
            assert right_options(item, rows) == item.answers
            assert (
                len(set(item.sources))
                == len(rows)
                == (4 if task in ("number_of_speakers", "word_frequency_counting") else 1)
            )
            assert re.fullmatch(r"audio/clip-[0-9a-f]{20}\.wav", item.audio)
            samples, rate = soundfile.read(bench.file(item.audio))
            assert (rate, soundfile.info(bench.file(item.audio)).subtype) == (16_000, "PCM_16")
            assert 20 * np.log10(samples.std()) == pytest.approx(-28, abs=1)
            assert len(samples) <= 30 * rate
            looks[item.answers[0]].append(
                (item.prompt, item.choices, len(samples), bench.file(item.audio).stat().st_size)
            )
        positions = Counter(item.choices.index(item.answers[0]) for item in items)
        assert max(positions.values()) - min(positions[place] for place in range(len(items[0].choices))) <= 1
        if task != "word_order":
            assert all(sorted(found) == sorted(looks[items[0].answers[0]]) for found in looks.values())
        assert max(Counter(speaker for item in items for speaker in item.speakers).values()) <= len(items) / 2


def test_answers_follow_from_the_corpus_and_nothing_else_gives_them_away(tmp_path, corpora):
    bench = built(tmp_path, **corpora, limit=12)
    assert {key: len(items) for key, items in by_task(bench).items()} == {
        (task, language): 12 for task in GENERATORS for language in corpora
    }
    audit(bench, corpora)
    assert not any(item.pair for item in bench.items)
    assert {item.licence for item in bench.items} == {licence.source for licence in bench.manifest.licences}
    assert summary(bench, "gender").speakers_per_class == {"female": 6, "male": 6}


def test_real_common_voice(tmp_path, real_data):
    folders = {language: real_data(f"common_voice_{language}") for language in ("ko", "en")}
    bench = built(tmp_path, **folders, limit=20)
    assert len(by_task(bench)) == 10
    audit(bench, folders)
    assert {item.attributes.gender for item in bench.items if item.task == "age"} == {"male"}
    assert "4 clips" in summary(bench, "number_of_speakers", "en").shortfall


def test_age_bands_and_genders_match_across_languages(tmp_path):
    korean = plain_corpus(tmp_path / "ko", "ko", people(ages=(15, 25, 35, 45)), clips=3)
    english = plain_corpus(
        tmp_path / "en", "en", people(["male"], (25, 35, 65), 3) + people(["female"], (25, 35, 65), 1), 3
    )
    bench = built(tmp_path / "out", korean, english, tasks=["age"], limit=30)
    audit(bench, {"ko": korean, "en": english})
    mixes = defaultdict(Counter)
    for item in bench.items:
        mixes[item.language, item.choices.index(item.answers[0])][item.attributes.gender] += 1
    assert list(mixes.values()) == [{"male": 6, "female": 1}] * 6
    assert {tuple(item.choices) for item in bench.items} == {
        ("20대 이하", "30대", "40대 이상"),
        ("20s or younger", "30s", "40s or older"),
    }


def test_age_is_left_out_where_gender_would_tell_it(tmp_path):
    corpus = plain_corpus(tmp_path / "c", speakers=people(["female"], [22]) + people(["male"], [55]))
    bench = built(tmp_path / "out", corpus, tasks=["gender", "age"])
    assert {item.task for item in bench.items} == {"gender"}
    assert "gender could tell its age" in summary(bench, "age").shortfall


def test_one_speaker_gives_only_the_content_tasks(tmp_path):
    corpus = plain_corpus(tmp_path / "c", speakers=[("female", "")], clips=16)
    bench = built(tmp_path / "out", corpus, limit=8)
    assert Counter(item.task for item in bench.items) == {"word_order": 8, "word_frequency_counting": 8}
    with pytest.raises(BadInput, match=r"(?s)No task can be built.*is female.*no age labels.*has 1"):
        built(tmp_path / "out", corpus, tasks=["gender", "age", "number_of_speakers"])
    assert all(bench.file(item.audio).exists() for item in bench.items)


def test_a_prolific_speaker_does_not_dominate(tmp_path):
    corpus = plain_corpus(tmp_path / "c", speakers=people(each=3), clips=4)
    write_metadata(
        corpus,
        [
            row | {"speaker": "busy", "age": ""} if "female" in row["gender"] and row["speaker"] != "s0" else row
            for row in metadata_rows(corpus)
        ],
    )
    bench = built(tmp_path / "out", corpus, tasks=["gender", "number_of_speakers", "word_order"], limit=200)
    audit(bench, {"ko": corpus})
    assert "most of the class 'female'" in summary(bench, "gender").shortfall


def test_one_id_in_two_corpora_is_never_counted_as_two_people(tmp_path):
    folders = [plain_corpus(tmp_path / name, speakers=people(each=1), prefix=name) for name in ("train", "test")]
    bench = built(tmp_path / "out", folders, tasks=["number_of_speakers"])
    assert len(bench.items) >= 12
    assert all(len({name.split("_")[1] for name in item.sources}) == int(item.answers[0][0]) for item in bench.items)


@pytest.mark.parametrize("limit", [1, 3, 7])
def test_the_limit_is_a_ceiling(tmp_path, corpora, limit):
    groups = by_task(built(tmp_path, **corpora, limit=limit))
    assert len(groups) == 10
    assert all(len(items) <= limit for items in groups.values())


def test_broken_clips_are_listed_and_leave_the_classes_equal(tmp_path):
    corpus = plain_corpus(tmp_path / "c")
    (corpus / "clips/female_0_0.wav").unlink()
    write(corpus / "clips/female_1_0.wav", "not audio")
    write_clip(corpus / "clips/female_2_0.wav", gain=0)
    write(corpus / "clips/female_3_0.wav", (corpus / "clips/female_3_0.wav").read_bytes()[:9000])
    bench = built(tmp_path / "out", corpus)
    audit(bench, {"ko": corpus})
    assert sorted(entry.id for entry in bench.manifest.left_out) == [f"female_{n}_0" for n in range(4)]
    assert summary(bench, "gender").items == 2 * 32
    assert str(tmp_path) not in (bench.folder / "manifest.json").read_text()


def test_one_seed_gives_the_same_bytes_anywhere(tmp_path, corpora, cli, monkeypatch):
    first = built(tmp_path / "first", **corpora, limit=8, seed=5)
    for language, folder in corpora.items():
        rows = metadata_rows(shutil.copytree(folder, tmp_path / f"사본 {language}"))
        write_metadata(tmp_path / f"사본 {language}", random.Random(1).sample(rows, len(rows)))
    monkeypatch.setenv("PYTHONHASHSEED", "99")
    sources = ("--corpus", "사본 ko", "--english-corpus", "사본 en")
    assert cli("build", "--bench", "kmmau", *sources, "--limit", 8, "--seed", 5, "--out", "second").returncode == 0
    assert files_of(tmp_path / "second") == files_of(first.folder)
    assert built(tmp_path / "third", **corpora, limit=8, seed=6).items != first.items


def test_a_build_decodes_only_what_it_uses_and_removes_only_its_own_files(tmp_path, monkeypatch):
    corpus, out, decoded, decode = plain_corpus(tmp_path / "c"), tmp_path / "out", [], Utterance.sound
    monkeypatch.setattr(Utterance, "sound", lambda self, *how: decoded.append(self.id) or decode(self, *how))

    def rebuilt(**options):
        decoded.clear()
        return built(out, corpus, tasks=["gender"], limit=6, **options)

    bench = rebuilt()
    assert sorted(decoded) == sorted(item.sources[0] for item in bench.items)
    before = files_of(out)
    bench.file(bench.items[0].audio).write_bytes(b"damaged")
    rebuilt()
    assert files_of(out) == before
    write_clip(corpus / f"clips/{bench.items[0].sources[0]}.wav", pitch=999)
    assert rebuilt().manifest.content_hash != bench.manifest.content_hash
    write(out / "audio/clip-mine.wav", "mine")
    wanted = {Path(item.audio).name for item in rebuilt(seed=1).items}
    assert {path.name for path in (out / "audio").iterdir()} == {*wanted, "clip-mine.wav"}


def test_parts_of_a_recording_are_named_with_their_times(tmp_path):
    write_clip(tmp_path / "c/talk.wav", seconds=8)
    tables = {"wav.scp": "talk talk.wav", "spk2gender": "s0 f\ns1 m\ns2 f\ns3 m"}
    for name, row in {"segments": "talk {start} {end}", "text": "그렇군요", "utt2spk": "s{speaker}"}.items():
        tables[name] = "\n".join(f"u{n} " + row.format(start=n / 2, end=n / 2 + 0.5, speaker=n % 4) for n in range(16))
    for name, table in tables.items():
        write(tmp_path / "c" / name, table)
    items = built(tmp_path / "out", tmp_path / "c", tasks=["number_of_speakers"]).items
    assert len(items) == 4
    for item in items:
        assert item.sources == ["talk"]
        assert len({round(2 * part["start"]) % 4 for part in item.segments}) == int(item.answers[0][0])


def test_written_tasks_come_only_when_named_and_leave_with_their_audio(tmp_path, corpora, server):
    def asked(request):
        place = given(request)["transcript"].partition("에서")[0]
        return {
            "span": f"{place}에서",
            "question": "어디에 있었나요?",
            "answer": place,
            "wrong": ["극장", "부엌", "항구"],
        }

    shop = Workshop(tmp_path, server)
    shop.agent.overrides |= {"Question": asked, "Guess": lambda request: {"letter": "A"}}
    options = {"limit": 2, "base_url": server.url, "agent_model": "scripted", "review": "none"}
    both = built(shop.out, corpora["ko"], tasks=["gender", "fact_extraction"], **options)
    assert Counter(item.task for item in both.items) == {"gender": 2, "fact_extraction": 2}
    assert both.manifest.review == "none"
    calls = shop.agent.calls.total()
    plain = built(shop.out, corpora["ko"], **options)
    assert (shop.agent.calls.total(), {item.task for item in plain.items}) == (calls, set(GENERATORS))
    assert {f"audio/{path.name}" for path in (shop.out / "audio").iterdir()} == {item.audio for item in plain.items}


def test_bad_requests(tmp_path, corpora):
    with pytest.raises(BadInput, match="not English"):
        built(tmp_path, corpora["ko"], corpora["ko"])
    with pytest.raises(BadInput, match="Did you mean 'gender'"):
        built(tmp_path, corpora["ko"], tasks=["gendre"])
    with pytest.raises(BadInput, match="inside a corpus"):
        built(corpora["ko"] / "bench", corpora["ko"])
    assert not (corpora["ko"] / "bench").exists()


def test_a_larger_limit_keeps_every_item_under_its_id(tmp_path, corpora, monkeypatch):
    monkeypatch.setattr("kspeech.builder.kmmau.word_count._POOL", 40)
    earlier = []
    for limit in (1, 2, 5, 8, 22):
        items = built(tmp_path, **corpora, limit=limit).items
        assert [item.id for item in earlier if item not in items] == []
        assert len({item.id for item in items}) == len(items)
        earlier = items


def test_a_recording_edited_to_the_same_size_gets_a_new_id(tmp_path):
    corpus = plain_corpus(tmp_path / "c", clips=1)
    first, *others = built(tmp_path / "out", corpus, tasks=["gender"]).items
    clip = corpus / f"clips/{first.sources[0]}.wav"
    times = clip.stat()
    clip.write_bytes(clip.read_bytes()[:-2000] + bytes(2000))
    os.utime(clip, ns=(times.st_atime_ns, times.st_mtime_ns))
    ids = {item.id for item in built(tmp_path / "out", corpus, tasks=["gender"]).items}
    assert first.id not in ids
    assert {item.id for item in others} < ids


def test_a_repeat_does_not_load_the_analyser(tmp_path, corpora, monkeypatch):
    free_nouns.cache_clear()
    first = built(tmp_path, corpora["ko"], limit=4)
    free_nouns.cache_clear()
    monkeypatch.setattr("kspeech.builder.kmmau.nouns.kiwi", pytest.fail)
    assert built(tmp_path, corpora["ko"], limit=4) == first


def test_a_tag_outlives_its_items_id_and_tagging_does_not_hide_an_edit(tmp_path, corpora, server):
    shop = Workshop(tmp_path, server)
    shop.agent.overrides["Tagging"] = lambda request: {"korean_specific": True}
    first, _ = built(shop.out, corpora["ko"], tasks=["gender"], limit=2).items
    edit_item(shop.out, first.id, id="gender-ko-0001")
    tag(shop.out, base_url=server.url, agent_model="scripted")
    shop.approve_all()
    assert tag(shop.out, base_url=server.url, agent_model="scripted").tagged == 2
    with pytest.raises(BadInput, match="would erase the edits"):
        built(shop.out, corpora["ko"], tasks=["gender"], limit=2)
    (shop.out / "items.jsonl").unlink()
    again, _ = built(shop.out, corpora["ko"], tasks=["gender"], limit=2).items
    assert (again.id, again.tags) == (first.id, ["korean-specific"])
