"""What reviewers read in place of the store's names for fields, gates, marks, kinds and states."""

from kspeech.records import Language

_NAMES = {
    "field": {
        "question": ("Question", "질문"),
        "choices": ("Options, one on each line", "선택지 (한 줄에 하나)"),
        "answers": ("Answer; aliases one on each line", "정답 (여러 표현은 한 줄에 하나)"),
        "gold": ("Gold answer of the English item, for both twins", "영어 문항의 정답 (두 문항에 모두 적용)"),
        "constraints": ("Constraints, one on each line", "제약 조건 (한 줄에 하나)"),
        "spoken": ("Spoken form", "읽는 형태"),
        "transcript": ("Transcript", "전사"),
        "span": ("Words that support the answer", "정답의 근거가 되는 구절"),
        "role": ("Role in the corpus", "말뭉치의 역할 표시"),
        "evidence": ("Cases", "사례"),
        "rule": ("Rule", "규칙"),
        "when": ("Only for items with one of these English words", "이 영어 단어가 있는 문항에만 적용"),
        "tasks": ("Tasks", "과제"),
        "examples": ("Examples", "예시"),
        "written": ("Written as", "표기"),
        "reading": ("Read as", "읽는 법"),
    },
    "reason": {
        "reviewer": ("Reviewing agent", "검토 에이전트"),
        "meta-reviewer": ("Meta-reviewer", "재검토 에이전트"),
        "correction": ("Corrected answer", "정답 수정"),
        "agent": ("Drafting agent", "작성 에이전트"),
    },
    "gate": {
        "shape": ("Makes a valid item", "문항 형식이 올바름"),
        "rule": ("Cites a rule, and copies no example", "규칙을 밝히고 예시를 베끼지 않음"),
        "refusal": ("Is not a refusal", "거절 답변이 아님"),
        "korean": ("Is Korean", "한국어로 쓰임"),
        "english": ("Is English", "영어로 쓰임"),
        "asks": ("Asks, and does not answer", "답하지 않고 물음"),
        "politeness": ("Keeps one politeness level", "높임법이 일관됨"),
        "length": ("Adds and omits nothing", "더하거나 뺀 내용이 없음"),
        "numbers": ("Keeps numbers and units", "숫자와 단위가 같음"),
        "options": ("Options are sound", "선택지가 올바름"),
        "distinct": ("Options differ when spoken", "선택지가 소리로 구별됨"),
        "gold": ("Keeps the gold answer", "정답이 유지됨"),
        "leak": ("Does not give the answer away", "정답이 드러나지 않음"),
        "constraints": ("Constraints match the question", "제약 조건이 질문과 맞음"),
        "spoken": ("The spoken form matches the text", "읽는 형태가 글과 맞음"),
        "span": ("The transcript supports the answer", "전사에 정답의 근거가 있음"),
        "evidence": ("Follows from the cases", "사례에 근거함"),
        "examples": ("Has an example", "예시가 있음"),
        "check": ("The clip says its text", "음성이 글과 일치함"),
    },
    "mark": {
        "corrected": ("Answer corrected", "정답 수정됨"),
        "doubted": ("An agent has doubts", "에이전트가 의심함"),
        "swapped": ("Korean equivalent", "한국어 표현으로 대체"),
        "redesigned": ("Redesigned", "새로 설계됨"),
        "flagged": ("Unsure reading", "읽는 법 불확실"),
        "retried": ("Drafted more than once", "다시 작성됨"),
        "edited": ("Edited", "사람이 고침"),
    },
    "kind": {
        "transfer": ("Adapted item", "번안 문항"),
        "question": ("Question by an agent", "에이전트가 쓴 문항"),
        "written": ("Listen, then write", "듣고 직접 쓰는 문항"),
        "constraints": ("Recovered constraints", "복원한 제약 조건"),
        "tag": ("Needs knowledge of Korea?", "한국 고유 지식이 필요한가요?"),
        "clip": ("Clip that failed its check", "검사에 실패한 음성"),
        "rule": ("Proposed rule", "제안된 규칙"),
    },
    "state": {
        "waiting": ("Waiting", "대기"),
        "disputed": ("Disputed", "의견 불일치"),
        "sent-back": ("Sent back", "돌려보냄"),
        "approved": ("Approved", "승인"),
        "rejected": ("Rejected", "반려"),
        "dropped": ("Dropped", "제외"),
        "failed": ("Failed", "실패"),
    },
}

LABELS: dict[Language, dict[str, dict[str, str]]] = {
    "en": {group: {name: english for name, (english, _) in names.items()} for group, names in _NAMES.items()},
    "ko": {group: {name: korean for name, (_, korean) in names.items()} for group, names in _NAMES.items()},
}
"""`LABELS["ko"]["gate"]["leak"]`."""
