title:
  en: kspeech review
  ko: kspeech 검토
other-language:
  en: 한국어
  ko: English
who:
  en: Who is reviewing?
  ko: 검토하시는 분의 이름을 알려 주세요
who-note:
  en: Your name is recorded with each decision.
  ko: 모든 결정에 이름이 함께 기록됩니다.
start:
  en: Start
  ko: 시작
cancel:
  en: Cancel
  ko: 취소
close:
  en: Close
  ko: 닫기

search:
  en: Search text or id
  ko: 내용이나 ID로 찾기
any-kind:
  en: All kinds
  ko: 모든 종류
any-task:
  en: All tasks
  ko: 모든 과제
any-result:
  en: Any check result
  ko: 모든 검사 결과
all-passed:
  en: Passed every check
  ko: 검사 모두 통과
some-failed:
  en: Failed a check
  ko: 검사 실패 있음
any-mark:
  en: Any mark
  ko: 모든 표시
state:
  en: State
  ko: 상태
matching:
  en: "{count} in this filter, riskiest first"
  ko: "이 조건에 {count}건, 위험한 것부터"
progress:
  en: "{done} of {total} decided"
  ko: "{total}건 중 {done}건 결정"
coverage:
  en: Coverage
  ko: 검토 현황
individual:
  en: "Approved one by one: {count}"
  ko: "하나씩 승인: {count}건"
in-bulk:
  en: "Approved in bulk: {count}"
  ko: "일괄 승인: {count}건"
agreement:
  en: "Two reviewers agreed on {agreed} of {drafts} drafts. Cohen's κ: {kappa}"
  ko: "두 검토자가 {drafts}건 중 {agreed}건에서 일치했습니다. 코언의 κ: {kappa}"

bulk:
  en: Approve this filter…
  ko: 이 조건 일괄 승인…
bulk-question:
  en: "Approve {approvable} drafts without looking at each?"
  ko: "{approvable}건을 하나씩 보지 않고 승인할까요?"
bulk-note:
  en: "The bench and its reports will say that they were approved in bulk. {held_back} others need a look of their own and stay in the queue."
  ko: "벤치와 보고서에 일괄 승인으로 표시됩니다. 직접 봐야 하는 {held_back}건은 대기 목록에 남습니다."
bulk-done:
  en: "Approved {approved} in bulk. U undoes it."
  ko: "{approved}건을 일괄 승인했습니다. U 키로 되돌립니다."
bulk-empty:
  en: Nothing in this filter can be approved in bulk.
  ko: 이 조건에는 일괄 승인할 수 있는 초안이 없습니다.
sheet-out:
  en: Download sheet
  ko: 엑셀로 받기
sheet-in:
  en: Upload sheet
  ko: 엑셀 올리기
sheet-done:
  en: "Recorded {edited} edits and {decided} decisions."
  ko: "수정 {edited}건과 결정 {decided}건을 기록했습니다."
sheet-refused:
  en: "These rows were not taken in full:"
  ko: "다음 행은 다 반영하지 못했습니다."

source:
  en: Source
  ko: 원문
draft:
  en: Draft
  ko: 초안
back-translation:
  en: The draft, put back into English by an agent that did not see the source
  ko: 역번역 (원문을 보지 않은 에이전트가 초안을 영어로 옮긴 것)
empty-field:
  en: (empty)
  ko: (비어 있음)
revision:
  en: "revision {revision}"
  ko: "{revision}판"
checks:
  en: Checks
  ko: 자동 검사
reasons:
  en: What the agents said
  ko: 에이전트의 설명
rules:
  en: Rules
  ko: 적용한 규칙
caught:
  en: Stopped in earlier attempts
  ko: 앞선 시도에서 걸러 낸 문제
history:
  en: Decisions
  ko: 결정 기록
done:
  en: Nothing is left in this filter.
  ko: 이 조건에 남은 초안이 없습니다.
done-note:
  en: New drafts appear here as they are written. The next build takes in your decisions.
  ko: 새 초안이 만들어지면 여기에 나타납니다. 결정은 다음 빌드에 반영됩니다.
show-skipped:
  en: "Show the {count} that you skipped"
  ko: "건너뛴 {count}건 다시 보기"
hint-clip:
  en: Listen. Approve if the clip says the text. Send it back for another voice.
  ko: 들어 보세요. 글대로 들리면 승인하고, 다른 목소리로 다시 만들려면 돌려보내세요.
hint-rule:
  en: An approved rule applies from the next build. Only undecided drafts that it affects are written again.
  ko: 승인한 규칙은 다음 빌드부터 적용되며, 아직 결정하지 않은 관련 초안만 다시 작성됩니다.
hint-written:
  en: "Listen, then edit to write the question, its options and the answer."
  ko: "먼저 듣고, 수정을 눌러 질문과 선택지와 정답을 써 주세요."
hint-suspect:
  en: Approve to keep the pair, if both ask the same thing, are spoken well and have the right answer. Being harder in one language is no fault. A rejected pair no longer counts.
  ko: 두 문항의 뜻이 같고 음성과 정답에 문제가 없으면 승인하세요. 한 언어에서 더 어렵다는 것만으로는 문제가 아닙니다. 반려한 짝은 점수에서 빠집니다.
hint-tag:
  en: Approve if answering needs knowledge particular to Korea.
  ko: 답하는 데 한국 고유의 지식이 필요하면 승인하세요.
hint-dropped:
  en: This was left out. To have it back, send it back with your reason; it then returns for approval.
  ko: 제외된 항목입니다. 되살리려면 이유를 적어 돌려보내세요. 다시 작성된 뒤에 승인할 수 있습니다.
hint-disputed:
  en: Reviewers disagree. Your decision settles it.
  ko: 검토자들의 의견이 다릅니다. 지금 내리는 결정으로 확정됩니다.

clip-draft:
  en: Korean clip
  ko: 한국어 음성
clip-twin:
  en: English clip
  ko: 영어 음성
clip-source:
  en: Recording
  ko: 원본 녹음
play:
  en: Play or pause
  ko: 재생 또는 멈춤
expected:
  en: Should say
  ko: 읽을 글
heard:
  en: Heard
  ko: 들린 말
clip-passed:
  en: Passed its check
  ko: 검사 통과
clip-failed:
  en: Failed its check
  ko: 검사 실패
rendering:
  en: Making the clips. This can take half a minute…
  ko: 음성을 만들고 있습니다. 30초쯤 걸릴 수 있습니다…
no-clip:
  en: This draft has no clip.
  ko: 이 초안에는 음성이 없습니다.
emotion:
  en: "Does it sound {value}?"
  ko: "감정이 '{value}'(으)로 들리나요?"
accent:
  en: "Is the accent {value}?"
  ko: "억양이 '{value}'(으)로 들리나요?"
"yes":
  en: "Yes"
  ko: 네
"no":
  en: "No"
  ko: 아니요

approve:
  en: Approve
  ko: 승인
edit:
  en: Edit
  ko: 수정
reject:
  en: Reject
  ko: 반려
send-back:
  en: Send back
  ko: 돌려보내기
undo:
  en: Undo
  ko: 되돌리기
settle:
  en: Settle
  ko: 확정
confirm:
  en: Confirm
  ko: 확인
listen:
  en: Listen
  ko: 듣기
other-clip:
  en: Other clip
  ko: 다른 음성
skip:
  en: Skip
  ko: 건너뛰기
save:
  en: Save and check
  ko: 저장하고 검사
comment:
  en: Comment
  ko: 의견 (선택)
bulk-mark:
  en: in bulk
  ko: 일괄
what-to-change:
  en: What should the agent change?
  ko: 에이전트가 무엇을 고쳐야 하나요?
despite-question:
  en: This draft fails a check. Approve it all the same?
  ko: 검사에 실패한 초안입니다. 그래도 승인할까요?
despite-note:
  en: The record will say that you overruled the check.
  ko: 검사 결과와 다르게 승인했다는 사실이 기록됩니다.
did-approve:
  en: "Approved {id}"
  ko: "승인함: {id}"
did-reject:
  en: "Rejected {id}"
  ko: "반려함: {id}"
did-send-back:
  en: "Sent back {id}"
  ko: "돌려보냄: {id}"
did-edit:
  en: Saved and checked again. It still needs approval.
  ko: 저장하고 다시 검사했습니다. 아직 승인 전입니다.
did-undo:
  en: "Undid {undone}"
  ko: "{undone}건을 되돌렸습니다"
finish-editing:
  en: Save or cancel your edit first.
  ko: 수정 중인 내용을 먼저 저장하거나 취소해 주세요.
nothing-to-edit:
  en: This draft has nothing to edit.
  ko: 이 초안에는 수정할 항목이 없습니다.

offline:
  en: The app does not answer. Check that it is still running.
  ko: 검토 앱이 응답하지 않습니다. 아직 실행 중인지 확인해 주세요.
refused-stale:
  en: "Not recorded: this draft changed while you were looking. Here is how it stands now."
  ko: 보시는 동안 초안이 바뀌어 기록하지 않았습니다. 지금 상태를 다시 확인해 주세요.
refused-shape:
  en: This is not a complete item yet. Edit it or reject it.
  ko: 아직 완전한 문항이 아닙니다. 수정하거나 반려해 주세요.
refused-state:
  en: That cannot be done to this draft in its present state.
  ko: 지금 상태의 초안에는 할 수 없는 작업입니다.
refused-name:
  en: Give a name of at most 80 characters.
  ko: 이름을 80자 이내로 입력해 주세요.
refused-comment:
  en: Say what the agent should change.
  ko: 무엇을 고쳐야 하는지 적어 주세요.
refused-too-long:
  en: "A field or comment holds at most 20,000 characters."
  ko: "한 칸에는 20,000자까지 쓸 수 있습니다."
refused-nothing-to-undo:
  en: There is nothing to undo.
  ko: 되돌릴 결정이 없습니다.
refused-built-on:
  en: Someone has since decided on your edit. Edit the draft instead.
  ko: 수정하신 내용에 다른 분이 이미 결정을 내렸습니다. 되돌리는 대신 다시 수정해 주세요.
