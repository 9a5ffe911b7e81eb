"""A user's rules, glossary and speech level: from the file to the prompt, the gates and the manifest."""

import re
from pathlib import Path

import pytest

from kspeech.agents.nodes.adapt import blank_draft
from kspeech.agents.nodes.gates import gated
from kspeech.agents.store import Store
from kspeech.agents.transfer.own_rules import OwnRules, read_own_rules
from kspeech.agents.transfer.rulebook import OWN, open_rulebook
from kspeech.api.build import build
from kspeech.errors import BadInput
from kspeech.records import Item
from tests.support.agents import role_of


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "rules.yaml").write_text(text, encoding)
        return tmp_path / "rules.yaml"

    return write


@pytest.fixture
def failing(tmp_path):
    def gates(english, korean, **own):
        with Store(tmp_path, building=True) as store:
            store.remember(OWN, own)
            item = Item(id="x", language="en", task="t", family="f", scorer="rating", transcript=english)
            draft = blank_draft(item, open_rulebook(store)).having(fields={"question": korean})
        return {gate.name for gate in gated(draft).failures}

    return gates


def prompts(shop):
    asked = (request.json["messages"] for request in shop.server.requests if role_of(request) == "Adaptation")
    return ["\n".join(message["content"] for message in messages) for messages in asked]


def test_the_rules_reach_the_author_the_gates_and_the_manifest(shop, file):
    rules = file("speech_level: 반말\nglossary: {green tea: 녹차, Cairo: 카이로}\nrules: [Leave out 당신.]", "cp949")
    mended = {"question": "녹차 우리는 법을 알려 줘."}
    shop.agent.overrides["Adaptation"] = lambda request: mended if "Mend this" in request.text else None
    manifest = shop.write("tea").build(rules=rules, review="none").bench.manifest
    first, second = prompts(shop)
    assert all(words in first for words in ("Leave out 당신.", "green tea is 녹차", "in 반말", "있는지 알려 줘."))
    assert not any(words in first for words in ("Cairo", "polite", "주세요"))
    assert "Mend this: End every sentence in 반말." in second
    draft = shop.draft("tea")
    assert (draft.passed, draft.source["glossary"]) == (True, "green tea → 녹차")
    assert {"speech-level", "glossary"} < set(draft.rules)
    assert OwnRules.model_validate(manifest.options["rules"]) == read_own_rules(rules)
    assert len(manifest.rulebooks["own"]) == 6
    edited = shop.decide("edit", "tea", {"question": "그린티 우리는 법을 알려 주세요."})
    assert {gate.name for gate in edited.failures} == {"level", "glossary"}


def test_a_bench_keeps_its_rules_until_an_empty_file_removes_them(shop, file, capsys):
    plain = shop.write("tea").build(review="none").bench
    key = shop.draft("tea").rules_key
    ruled = shop.build(review="none", rules=file("rules: [Be brief.]")).bench
    assert (shop.build(review="none").bench.manifest, len(prompts(shop))) == (ruled.manifest, 2)
    assert "keeps its rules" in "".join(capsys.readouterr())
    again = shop.build(review="none", rules=file("# none\nglossary:\n")).bench
    assert (again.manifest, shop.draft("tea").rules_key, len(prompts(shop))) == (plain.manifest, key, 2)


def test_a_change_redrafts_only_the_untouched_drafts_that_it_applies_to(shop, file):
    shop.write("tea", "river", "ice").build(rules=file("glossary: {water: 물}"))
    shop.decide("approve", "river")
    rules = file("glossary: {water: 물, tea: 녹차, river: 하천}\nrules: [{text: Be kind., tasks: bhh}]")
    manifest = shop.build(rules=rules).bench.manifest
    assert ["tea is 녹차" in prompt for prompt in prompts(shop)[3:]] == [True]
    assert shop.draft("river").state == "approved"
    assert manifest.notes[-2] == "This rule applies to no item: Be kind."
    assert "earlier rules: 1." in manifest.notes[-1]
    shop.decide("send_back", "river", comment="Again.")
    shop.build()
    assert [gate.name for gate in shop.draft("river").failures] == ["glossary"]


@pytest.mark.parametrize(
    ("level", "korean"),
    [
        ("하십시오체", "저는 피곤합니다. 어떻게 해야 합니까?"),
        ("하십시오체", "저는 피곤합니다. 할 일을 알려 주십시오."),
        ("해요체", "저는 피곤해요. 어떻게 해야 하나요?"),
        ("해요체", '"피곤하다." 이럴 때 할 일을 알려 주세요.'),
        ("반말", "나 피곤해. 어떻게 해야 하니?"),
        ("반말", "할 일을 알려 줘: 저는 피곤합니다."),
    ],
)
def test_a_question_passes_in_its_own_level_alone(failing, level, korean):
    for asked in ("하십시오체", "해요체", "반말"):
        expected = set() if asked == level else {"level"}
        assert failing("I am tired. What should I do?", korean, speech_level=asked) == expected


@pytest.mark.parametrize(
    ("english", "korean", "kept"),
    [
        ("What are neural networks?", "신경망이란 무엇인가요?", True),
        ("What are Neural-Networks?", "뉴럴 네트워크란 무엇인가요?", False),
        ("Who works in machine learning?", "기계학습에서는 누가 일하나요?", True),
        ("Translate this line.", "이 줄을 번역해 주세요.", True),
        ("What do cats eat?", "고양이는 무엇을 먹나요?", True),
        ("Where is the river?", "강은 어디인가요?", True),
        ("Where is the river?", "강아지는 어디에 있나요?", False),
        ("Where is the river?", "건강은 어디에 있나요?", False),
        ("Where are the cities?", "마을은 어디인가요?", False),
        ("Who can help us?", "누가 우리를 도울 수 있나요?", True),
        ("Who can help the US?", "누가 우리를 도울 수 있나요?", False),
    ],
)
def test_a_term_is_found_under_its_particles_and_not_inside_another_word(failing, english, korean, kept):
    glossary = {"neural network": "신경망", "network": "통신망", "machine learning": ["머신 러닝", "기계 학습"]}
    glossary |= {"translate": "번역", "eat": "먹다", "river": "강", "city": "도시", "US": "미국"}
    assert ("glossary" not in failing(english, korean, glossary=glossary)) == kept


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rules: []\nglosary: {a: 가}", "line 2: there is no key `glosary`. Did you mean `glossary`?"),
        ("rules:\n- Fine.\n- when: [a]\n  txet: b", "line 4: there is no key `txet`. Did you mean `text`?"),
        ("rules:\n- Mind this: no 당신", "line 2: there is no key `Mind this`. The keys are: text, when, tasks, exam"),
        ("\nspeech_level: 해요", "line 2: `speech_level` is '해요': Input should be '하십시오체', '해요체' or '반말'"),
        ("glossary:\n  a: 가\n  b:\n", "line 3: `glossary.b"),
        ("glossary:\n  tea: 차\n  Tea: 녹차", "line 3: `Tea` is there twice"),
        ("glossary:\n  off: 끔", "line 2: put `off` in quotation marks"),
        ("- a rule", "expected lines of `key: value`"),
    ],
)
def test_a_mistake_names_the_file_and_the_line(file, text, message):
    with pytest.raises(BadInput, match=rf"rules\.yaml.*{re.escape(message)}"):
        read_own_rules(file(text))


def test_the_example_in_the_docs_is_read(file):
    page = (Path(__file__).parents[2] / "docs/agents.md").read_text("utf-8")
    own = read_own_rules(file(re.search(r"```yaml\n(speech_level.*?)```", page, re.DOTALL)[1]))
    assert (own.speech_level, own.glossary["Cairo"], len(own.rules)) == ("하십시오체", ["카이로", "까이로"], 2)


@pytest.mark.parametrize("bench", ["kmmau", "click"])
def test_rules_are_refused_where_no_twins_are_drafted(tmp_path, file, bench):
    with pytest.raises(BadInput, match="--rules is for twins"):
        build(bench, out=tmp_path / "out", rules=file(""))
