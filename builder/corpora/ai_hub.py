"""AI Hub's JSON labels, in four families. Paths inside them are often stale, so audio is found by its stem."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from kspeech.bench import Licence
from kspeech.builder.corpora.folder import Folder, stem_of
from kspeech.builder.corpora.labels import filled, seconds_of
from kspeech.builder.corpora.marks import resolve_ai_hub
from kspeech.builder.corpora.subcorpus import Subcorpus, hashed_id
from kspeech.errors import BadInput
from kspeech.files import read_text
from kspeech.files.tables import read_json
from kspeech.progress import tracked

type Label = dict[str, Any]

_SAMPLED_FILES = 50
_ROLES = {"상담사": "상담원"}


def licence_of(source: str) -> Licence:
    terms = "AI Hub terms: no redistribution"
    return Licence(source=source, name=terms, credit="AI Hub (aihub.or.kr)", share_audio=False, share_text=False)


def read(folder: Folder, documents: Sequence[str]) -> Subcorpus | None:
    sampled = documents[:: max(len(documents) // _SAMPLED_FILES, 1)]
    labels = ((name, _label(folder, name, None)) for name in sampled)
    # Damaged JSON with a recording of its name is taken for a label, so that its fault is reported.
    if not any(_family(label) or (label is None and folder.find_audio(name, name)) for name, label in labels):
        return None
    subcorpus = Subcorpus(licence_of("AI Hub"), one_of_a_kind=False)
    for name in tracked(documents, "Reading AI Hub labels", len(documents)):
        if (label := _label(folder, name, subcorpus)) is None:
            continue
        if not (add := _family(label)):
            subcorpus.skip(name, "its JSON is of no known AI Hub family")
            continue
        try:
            add(subcorpus, folder, name, label)
        except (KeyError, TypeError, AttributeError) as error:
            subcorpus.skip(name, f"its JSON lacks a field or has one of the wrong type ({error})")
    return subcorpus


def _label(folder: Folder, name: str, subcorpus: Subcorpus | None) -> Any:
    try:
        return read_json(folder.root / name)
    except BadInput as error:
        if subcorpus:
            subcorpus.skip(name, f"its label cannot be read{str(error).removeprefix(str(folder.root / name))}")
        return None


def _family(label: object) -> Callable[[Subcorpus, Folder, str, Label], None] | None:
    families = {"발화정보": _conversation, "전사정보": _command, "dataSet": _call, "utterance": _long_recording}
    return next((add for key, add in families.items() if isinstance(label, dict) and key in label), None)


def _conversation(subcorpus: Subcorpus, folder: Folder, name: str, label: Label) -> None:
    said, person = label["발화정보"], label.get("녹음자정보") or {}
    subcorpus.add(
        name,
        folder.find_audio(name, name) or folder.find_audio(said.get("fileNm") or name, name),
        resolve_ai_hub(said["stt"]),
        speaker=filled(person.get("recorderId")) and hashed_id(str(person["recorderId"])),
        gender=person.get("gender"),
        age=person.get("age"),
        topic=(label.get("대화정보") or {}).get("convrsThema"),
    )


def _command(subcorpus: Subcorpus, folder: Folder, name: str, label: Label) -> None:
    said, person, file = label["전사정보"], label.get("화자정보") or {}, label.get("파일정보") or {}
    traits = [str(person.get(key)) for key in ("SpeakerName", "Gender", "Age", "Region")]
    subcorpus.add(
        name,
        folder.find_audio(name, name) or folder.find_audio(file.get("FileName") or name, name),
        resolve_ai_hub(filled(said.get("TransLabelText")) or filled(said.get("LabelText")) or said["OrgLabelText"]),
        # Some sets have many files that stop before their last words.
        seconds=seconds_of(file.get("FileLength")),
        # The name is initials, which two people can share.
        speaker=filled(person.get("SpeakerName")) and hashed_id(*traits),
        speaker_is_sure=False,
        gender=person.get("Gender"),
        age=person.get("Age"),
        accent=person.get("Region"),
    )


def _call(subcorpus: Subcorpus, folder: Folder, name: str, label: Label) -> None:
    about = label["dataSet"].get("typeInfo") or {}
    people = {str(person["id"]): person for person in about.get("speakers") or ()}
    for turn in label["dataSet"]["dialogs"]:
        text = folder.find(f"{stem_of(turn['textPath'])}.txt", name) or folder.find(turn["textPath"])
        # Stems repeat in every session, so the file must be in a folder of the session's name.
        session = re.split(r"[/\\]", f"{stem_of(name)}/{turn['audioPath']}")[-2]
        audio = folder.find_audio(turn["audioPath"], name)
        if not text or not audio or audio.parent.name.lower() != session.lower():
            missing = "audio" if text else "text"
            subcorpus.skip(f"{session}-{stem_of(turn['audioPath'])}", f"the {missing} file is missing")
            continue
        person = people.get(str(turn.get("speaker")), {})
        subcorpus.add(
            name,
            audio,
            resolve_ai_hub(read_text(text)),
            **_person(person, session, gender=person.get("gender"), role=person.get("type")),
            topic=" ".join(filter(None, map(filled, (about.get("category"), about.get("subcategory"))))),
        )


def _long_recording(subcorpus: Subcorpus, folder: Folder, name: str, label: Label) -> None:
    about = label.get("metadata") or {}
    people = {str(person["id"]): person for person in label.get("speaker") or ()}
    if not (audio := folder.find_audio(name, name)):
        subcorpus.skip(name, "the audio file is missing")
        return
    turns = [(seconds_of(turn.get("start")), seconds_of(turn.get("end")), turn) for turn in label["utterance"]]
    for start, end, turn in turns:
        if start is None or end is None:
            subcorpus.skip(f"{stem_of(name)}-{turn.get('id')}", "it has no start or end time")
            continue
        person = people.get(str(turn.get("speaker_id")), {})
        text = turn.get("original_form") or turn.get("dialect_form") or turn.get("form") or ""
        subcorpus.add(
            name,
            audio,
            resolve_ai_hub(text),
            span=(start, end),
            **_person(person, stem_of(name), gender=person.get("sex") or person.get("gender"), role=person.get("role")),
            topic=about.get("topic") or about.get("domain"),
        )


def _person(person: Label, session: str, *, gender: object, role: object) -> dict[str, Any]:
    """Every session may have a speaker 1, while a longer id, such as a call agent's, holds across them."""
    given = str(person.get("id"))
    return {
        "speaker": hashed_id(given, session if len(given) < 3 else [gender, person.get("age")]) if person else None,
        "gender": gender,
        "age": person.get("age"),
        "role": _ROLES.get(str(role), role),
        "session": session,
    }
