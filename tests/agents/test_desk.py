"""What reviewers can decide, alone and together."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kspeech.agents.desk import Desk, Refused
from kspeech.agents.drafts import SHAPE, Draft, Filter, gate
from kspeech.agents.store import STORE_FILE, Store
from kspeech.errors import BadInput


def draft_named(name, **values):
    return Draft(**{"id": name, "kind": "tag", "task": "quiz", "fields": {"note": f"메모 {name}"}} | values)


def new_desk(folder, count=3):
    store = Store(folder, building=True)
    for number in range(count):
        store.put(draft_named(f"d{number}"))
    return Desk(store)


@pytest.fixture
def desk(tmp_path):
    return new_desk(tmp_path)


def decide(desk, action, name, reviewer, *arguments, **options):
    return getattr(desk, action)(name, desk.store.get(name).revision, reviewer, *arguments, **options)


def run_sql(folder, statement):
    with closing(sqlite3.connect(folder / STORE_FILE)) as db:
        db.execute(statement)


def why(call, *arguments, **options):
    with pytest.raises(Refused) as refusal:
        call(*arguments, **options)
    return refusal.value.why


def test_the_riskiest_draft_comes_first_and_two_reviewers_get_different_ones(desk):
    desk.store.put(draft_named("doubted", marks=["doubted"]))
    desk.store.put(draft_named("failing", gates=[gate("leak", "It leaks.")]))
    assert [desk.next_draft(name).id for name in ("Kim", "Lee", "kim")] == ["failing", "doubted", "failing"]
    assert desk.next_draft("Kim", skip=["failing"]).id == "d0"
    assert desk.next_draft("Park", Filter(mark="doubted")).id == "doubted"


@pytest.mark.parametrize(
    ("which", "expected"),
    [
        (Filter(gate="leak"), ["failing"]),
        (Filter(passed=True, max_risk=0.1), ["d0", "d1", "d2"]),
        (Filter(text="메모 D1"), ["d1"]),
        (Filter(text="%"), []),
        (Filter(task="quiz' OR 1 --"), []),
        (Filter(state="approved"), []),
    ],
)
def test_filters(desk, which, expected):
    desk.store.put(draft_named("failing", gates=[gate("leak", "It leaks.")]))
    assert [draft.id for draft in desk.store.drafts(which)] == expected
    assert desk.store.count(which) == len(expected)


def test_a_repeated_search_follows_edits_new_drafts_and_undoing(desk):
    def found():
        return sorted(draft.id for draft in desk.store.drafts(Filter(text="새 글")))

    assert found() == []
    decide(desk, "edit", "d1", "Kim", {"note": "새 글"})
    desk.store.put(draft_named("new", fields={"note": "또 새 글"}))
    assert found() == ["d1", "new"]
    desk.undo("Kim")
    assert found() == ["new"]


@pytest.mark.parametrize("first", ["approve", "reject", "edit"])
def test_a_decision_about_a_revision_that_has_passed_is_refused(desk, first):
    shown = desk.store.get("d0").revision
    decide(desk, first, "d0", "Kim", *([{"note": "새 글"}] if first == "edit" else []))
    assert why(desk.approve, "d0", shown, "Lee") == why(desk.edit, "d0", shown, "Lee", {"note": "x"}) == "stale"
    assert [decision.reviewer for decision in desk.store.decisions()] == ["Kim"]


def test_of_reviewers_who_decide_at_once_exactly_one_wins(desk, tmp_path):
    def approve(number):
        with Store(tmp_path) as store:
            try:
                return Desk(store).approve("d0", 1, f"R{number}").state
            except Refused as refusal:
                return refusal.why

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(approve, range(8))) == ["approved", *["stale"] * 7]


def test_undo_goes_back_step_by_step_and_the_record_only_grows(desk, tmp_path):
    decide(desk, "approve", "d0", "Kim")
    decide(desk, "edit", "d0", "Kim", {"note": "새 글"})
    decide(desk, "reject", "d0", "Kim", comment="별로")
    steps = []
    for _ in range(3):
        desk.undo("Kim")
        steps.append((desk.store.get("d0").state, desk.store.get("d0").fields["note"]))
    assert steps == [("waiting", "새 글"), ("approved", "메모 d0"), ("waiting", "메모 d0")]
    assert why(desk.undo, "Kim") == why(desk.undo, "Lee") == "nothing-to-undo"
    assert [decision.action for decision in desk.store.decisions()] == ["approve", "edit", "reject", *["undo"] * 3]
    for statement in ("DELETE FROM decisions", "UPDATE decisions SET action = 'reject'"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            run_sql(tmp_path, statement)


def test_an_edit_that_someone_approved_cannot_be_undone_under_them(desk):
    decide(desk, "edit", "d0", "Kim", {"note": "새 글"})
    decide(desk, "approve", "d0", "Lee")
    assert why(desk.undo, "Kim") == "built-on"


def test_an_edit_that_changes_nothing_is_not_recorded(desk):
    decomposed = "\u1106\u1166\u1106\u1169 d0\r\n"
    assert decide(desk, "edit", "d0", "Kim", {"note": decomposed}).revision == 1
    assert desk.store.decisions() == []


def test_bad_decisions_are_refused_with_their_cause(desk):
    assert why(desk.approve, "d0", 1, " ") == "name"
    assert why(desk.send_back, "d0", 1, "Kim", comment="") == "comment"
    assert why(desk.edit, "d0", 1, "Kim", {"id": "other"}) == "field"
    assert why(desk.edit, "d0", 1, "Kim", {"note": "가" * 20_001}) == "too-long"
    assert why(desk.settle, "d0", 1, "Kim", approve=True) == "state"
    assert why(desk.confirm, "d0", 1, "Kim", clip="x.wav", attribute="emotion", heard=True) == "clip"


def test_a_person_may_overrule_any_gate_but_shape(desk):
    desk.store.put(draft_named("leaky", gates=[gate("leak", "It leaks.")]))
    desk.store.put(draft_named("broken", gates=[gate(SHAPE, "No answer.")]))
    assert why(desk.approve, "leaky", 1, "Kim") == "gates"
    assert why(desk.approve, "broken", 1, "Kim", despite_gates=True) == "shape"
    assert desk.approve("leaky", 1, "Kim", despite_gates=True).state == "approved"
    assert desk.store.decisions()[0].details == {"despite_gates": ["leak"]}


def test_bulk_approval_takes_only_what_was_counted_and_passes_and_is_undone_as_one(desk):
    desk.store.put(draft_named("failing", gates=[gate("leak", "It leaks.")]))
    desk.store.put(draft_named("rule", kind="rule"))
    decide(desk, "approve", "d0", "Kim")
    bulk = desk.bulk("Kim", Filter())
    desk.store.put(draft_named("later"))
    assert (bulk.approvable, bulk.held_back, desk.approve_all("Kim", Filter(), as_of=bulk.as_of)) == (2, 2, 2)
    assert desk.store.approvals() == {"bulk": 2, "individual": 1}
    assert desk.approve_all("Kim", Filter(state=None, text="d1")) == 0
    assert sorted(desk.undo("Kim")) == ["d1", "d2"]
    assert desk.store.approvals() == {"individual": 1}


def test_double_review_needs_two_people_and_a_dispute_is_settled(desk):
    desk.require_reviewers(2)
    assert desk.approve("d0", 1, "Kim").state == desk.approve("d0", 1, "KIM").state == "waiting"
    assert (desk.left_for("Kim"), desk.left_for("Lee")) == (2, 3)
    assert desk.approve("d0", 1, "Lee").state == "approved"
    desk.reject("d1", 1, "Kim")
    assert desk.approve("d1", 1, "Lee").state == "disputed"
    assert decide(desk, "settle", "d1", "Park", approve=False).state == "rejected"
    assert decide(desk, "edit", "d0", "Lee", {"note": "새 글"}).approved_by == []


def test_asking_for_a_second_reviewer_reopens_what_one_approved(desk):
    decide(desk, "approve", "d0", "Kim")
    desk.require_reviewers(2)
    assert (desk.store.get("d0").state, desk.store.get("d0").approved_by) == ("waiting", ["Kim"])
    before = desk.store.get("d0")
    desk.store.submit(draft_named("d0", revision=before.revision))
    assert desk.store.get("d0") == before


def test_kappa_counts_verdicts_given_one_by_one(tmp_path):
    desk = new_desk(tmp_path, 12)
    desk.require_reviewers(2)
    verdicts = (
        [("approve", "approve")] * 5 + [("reject", "reject")] * 3 + [("approve", "reject"), ("reject", "approve")]
    )
    for number, (kim, lee) in enumerate(verdicts):
        for action, reviewer in [(kim, "Kim"), (lee, "Lee")][:: 1 if number % 2 else -1]:
            decide(desk, action, f"d{number}", reviewer)
    desk.approve_all("Kim", Filter())
    desk.approve_all("Lee", Filter())
    agreement = desk.agreement()
    assert (agreement.drafts, agreement.agreed) == (10, 8)
    assert agreement.kappa == pytest.approx((0.8 - 0.52) / (1 - 0.52))


@settings(max_examples=25)
@given(
    st.integers(1, 2),
    st.lists(st.tuples(st.sampled_from(["approve", "reject", "edit", "send_back"]), st.sampled_from("AB")), max_size=8),
)
def test_undoing_everything_in_reverse_passes_through_the_same_states(tmp_path_factory, reviewers, moves):
    desk, seen = new_desk(tmp_path_factory.mktemp("bench"), 1), []
    desk.require_reviewers(reviewers)
    for number, (action, reviewer) in enumerate(moves):
        seen.append(desk.store.get("d0").model_dump(exclude={"revision"}))
        decide(desk, action, "d0", reviewer, *([{"note": str(number)}] if action == "edit" else []), comment="말")
    for _, reviewer in reversed(moves):
        desk.undo(reviewer)
        assert desk.store.get("d0").model_dump(exclude={"revision"}) == seen.pop()


def test_a_store_from_a_later_release_or_a_damaged_one_is_named(desk, tmp_path):
    run_sql(tmp_path, "PRAGMA user_version=99")
    with pytest.raises(BadInput, match="later kspeech"):
        Store(tmp_path)
    (tmp_path / "other/review").mkdir(parents=True)
    (tmp_path / "other" / STORE_FILE).write_text("not a database " * 20)
    with pytest.raises(BadInput, match="cannot be opened"):
        Store(tmp_path / "other")
