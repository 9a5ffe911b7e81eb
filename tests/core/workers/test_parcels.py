import pytest

from kspeech.errors import BadInput, CallFailed
from kspeech.workers.parcels import carried_out, outcome_of, packed


def test_a_job_brings_its_files_to_a_machine_that_lacks_them(tmp_path):
    (clip := tmp_path / "한 글.wav").write_bytes(b"sound")
    parcel, copies = packed({"clips": [clip, clip]}), []
    clip.unlink()

    def work(job):
        copies.extend(job["clips"])
        return [(path.name, path.read_bytes()) for path in job["clips"]]

    assert outcome_of(carried_out(parcel, work)) == [("한 글.wav", b"sound")] * 2
    assert not copies[0].exists()


def test_a_failure_names_the_users_file_and_keeps_its_kind(tmp_path):
    def refuse(path):
        raise BadInput("missing." if not path.exists() else "there.", path, 3)

    parcel = packed(path := tmp_path / "gone.wav")
    with pytest.raises(BadInput) as raised:
        outcome_of(carried_out(parcel, refuse))
    assert str(raised.value) == f"{path}, line 3: missing."
    [failure] = outcome_of(carried_out(parcel, lambda copy: [CallFailed(f"{copy}: broken")]))
    assert (type(failure), str(failure)) == (CallFailed, f"{path}: broken")
