language: {en: 영어, ko: 한국어}
family:
  open-ended: 자유 응답
  short-answer: 단답형
  knowledge: 지식
  reasoning: 추론
  instruction-following: 지시 따르기
  safety: 안전성
  speaker: 화자 파악
  content: 내용 파악
  transcription: 받아쓰기
basis: {twins: 짝 문항, same-task: 같은 과제, different-tests: 다른 시험}
scope: {all: 종합, spoken-qa: 음성 질의응답, audio-understanding: 음성 이해, one-language: 한 언어만 있는 영역}
by: {gender: 화자 성별, age: 화자 연령, accent: 화자 억양, tag: 태그}
trait: {female: 여성, male: 남성, teens: 10대, 20s: 20대, 30s: 30대, 40s: 40대, 50s: 50대, 60+: 60대 이상}
measure:
  prompt_tokens: 프롬프트 토큰 수(평균)
  reply_tokens: 응답 토큰 수(평균)
  prompt_characters_per_token: 프롬프트 토큰당 글자 수
  reply_characters_per_token: 응답 토큰당 글자 수
  seconds: 응답 시간(초, 평균)

section:
  title: 영어–한국어 성능 격차
  title_scores: 평가 결과
  comparison: 모델 비교
  gaps: 격차
  scores: 점수
  caveats: 유의 사항
  inputs: 텍스트와 음성
  items: 문항 특성별 결과
  rotations: 선택지 순서
  replies: 응답 분석
  scales: 공식 척도
  browser: 문항 보기
  suspects: 의심 짝 문항

title:
  gaps: 영역·과제별 격차
  scores: 영역·과제별 점수
  transcription: 받아쓰기 오류율
  splits: 격차의 구성
  speech_drop: 텍스트 대비 음성 점수
  silence: 듣지 않고도 얻는 점수
  robustness: 잡음과 속도 변화
  rotations: 선택지 순서를 바꿨을 때의 정답률
  breakdowns: 화자·분류·태그별 점수
  korean_specific: 한국 특화 문항과 그 밖의 문항
  points: 배점 기준 득점
  difficulty: 사람의 오답률과 모델의 오답률
  rates: 문제가 있는 응답의 비율, %
  error_kinds: 오답 유형, 모델이 분류
  politeness: 한국어 응답의 높임 등급
  costs: 언어별 토큰 수와 응답 시간
  official: 공식 점수
  judge_agreement: 채점 모델과 사람의 일치도
  leaderboard: 공통 문항 순위표
  ranking_changes: 순위 변화
  tests: 대응 표본 검정
  by_family: 공통 문항의 실행·영역별 결과
  dumbbell: 영역별 영어·한국어 점수
  heat_map: 모델·영역별 격차
  heat_map_scores: 모델·영역별 점수
  suspect_gaps: 의심 짝 문항을 넣었을 때와 뺐을 때의 격차
  suspects: 모델들이 한 언어에서만 맞힌 짝 문항

note:
  gaps: >-
    100점 만점이며 괄호 안은 95% 신뢰구간입니다. 격차는 영어 점수에서 한국어 점수를 뺀 값이고, 구간에 0이 들지 않으면 굵게
    표시합니다. 영역 점수는 과제 점수의 단순 평균입니다. 온전한 응답은 답을 읽어 낼 수 있고 잘리지 않은 응답입니다.
    최선의 고정 답은 과제마다 늘 같은 번호나 같은 선택지만 골랐을 때의 최고 점수입니다. 한 칸에 값이 둘이면 영어 / 한국어 순입니다. 필요 문항 수는 이만한
    격차를 검정력 80%로 확인하는 데 드는 언어별 문항 수입니다. * 부분 결과: 반영된 문항이 90% 미만인 과제가 있습니다.
    † 영역 평균에 넣지 않았습니다.
  scores: >-
    100점 만점이며 괄호 안은 95% 신뢰구간입니다. 영역 점수는 과제 점수의 단순 평균입니다. 최선의 고정 답은 과제마다 늘 같은 번호나
    같은 선택지만 골랐을 때의 최고 점수입니다. * 부분 결과: 반영된 문항이 90% 미만인 과제가 있습니다. † 영역 평균에 넣지 않았습니다.
  transcription: >-
    글자 오류율(CER)과 단어 오류율(WER)이며 단위는 %, 낮을수록 좋습니다. 한글과 영문자는 글자 단위가 달라 격차를 내지
    않습니다. * 부분 결과: 반영된 문항이 90% 미만인 과제가 있습니다.
  splits: >-
    음성과 텍스트 양쪽으로 답한 문항만 썼습니다. 텍스트 몫은 언어와 지식에서, 음성 몫은 듣기와 목소리 자체에서 생기는
    격차입니다. 둘을 더하면 음성 격차가 됩니다.
  speech_drop: 같은 문항을 글로 읽었을 때와 소리로 들었을 때의 점수입니다.
  silence: 같은 문항에서 음성 대신 무음을 들려준 결과입니다. 남은 점수는 프롬프트와 추측에서 나온 것입니다.
  robustness: 같은 문항에서 음성만 바꾼 결과입니다. noise10은 말소리보다 10dB 작은 잡음, speed1.25는 25% 빠른 속도입니다.
  rotations: >-
    객관식 문항의 선택지를 한 칸씩 돌려 다시 물었습니다. 선택 비율은 답을 읽어 낸 응답 가운데 각 기호를 고른 비율(%)입니다.
    위치 편향은 정답의 위치 분포와 같아지려면 옮겨야 하는 선택의 비율(%)입니다. * 일부 순서만 물었습니다.
  breakdowns: >-
    짝 문항 여부와 관계없이, 영역 안에서 해당 값을 가진 모든 문항의 평균입니다. 집단마다 문항도 다르므로 점수 차이를 그
    특성 때문이라고 단정할 수 없습니다.
  korean_specific: 한국어 문항만 썼습니다. 격차는 그 밖의 문항 점수에서 한국 특화 문항 점수를 뺀 값입니다.
  points: 만점은 답한 문항의 배점을 더한 값입니다.
  difficulty: 사람의 오답률이 알려진 문항만 썼으며 단위는 %입니다.
  rates: 출제한 모든 문항이 기준입니다. 답을 읽어 내지 못한 응답은 0점이고, 실패·건너뜀·미채점 문항에는 점수가 없습니다.
  error_kinds: 채점 모델이 분류한 오답 가운데 각 유형의 비율(%)입니다. 사람이 확인하지 않은 분류입니다.
  politeness: 종결 어미가 있는 한국어 응답 가운데의 비율(%)입니다. 등급 하락은 한 응답 안에서 뒤로 갈수록 높임이 낮아진 경우입니다.
  costs: >-
    짝 문항 기준입니다. 짝 문항이 없으면 언어별 문항에서 토큰당 글자 수만 구합니다. 토큰은 각 모델의 기준이며, 프롬프트 토큰에는
    대화 템플릿과 음성의 토큰이 포함됩니다. 시간은 배치 크기와 부하에 따라 달라집니다.
  official: 벤치마크마다 정한 척도와 평균 방식으로 모든 문항을 채점한 값입니다. 격차의 척도와는 다릅니다.
  judge_agreement: 사람도 채점한 표본에서 비교했습니다. κ는 코언의 카파입니다.
  leaderboard: >-
    모든 실행이 답한 문항만으로 구한 영역 점수의 단순 평균입니다. 두 언어에 모두 있는 영역이 있으면 종합에는 그 영역만 넣습니다.
    격차는 격차를 낼 수 있는 영역만의 평균입니다.
  by_family: 격차, 영어 / 한국어 점수 순입니다. 격차의 95% 신뢰구간에 0이 들지 않으면 굵게 표시합니다. 한 언어만 있는 영역은 점수와 신뢰구간입니다.
  ranking_changes: 높은 순입니다. τ는 켄달의 순위 상관입니다. 양쪽의 대응 검정이 모두 유의할 때 유의한 역전으로 봅니다.
  tests: >-
    같은 문항에서 잰 실행 간의 차이입니다. 입력별로 모든 검정에 홀름 보정을 했고, 보정한 p가 0.05 미만이면 굵게 표시합니다.
    신뢰구간은 보정하지 않았습니다.
  suspect_gaps: >-
    모델의 80% 이상이 한 언어에서는 맞히고 다른 언어에서는 틀린 짝을 방향에 관계없이 의심 짝 문항으로 봅니다. 결과를 보고
    문항을 빼면 실제 격차도 함께 사라지므로, 검토자가 반려하기 전까지는 전체 문항의 격차가 결과입니다. kspeech suspects 명령으로
    검토에 보낼 수 있습니다.
  suspects: 모든 실행이 답한 짝 문항에서 찾았습니다. 같은 모델은 첫 실행만 셉니다.

column:
  run: 실행
  input: 입력
  name: 영역·과제
  family: 영역
  task: 과제
  language: 언어
  en: 영어
  ko: 한국어
  gap: 격차
  complete_gap: 온전한 응답의 격차
  chance: 우연 수준
  constant: 최선의 고정 답
  items: 문항 수
  coverage: 채점률
  items_needed: 필요 문항 수
  basis: 비교 기준
  cer_en: 영어 CER
  cer_ko: 한국어 CER
  wer_en: 영어 WER
  wer_ko: 한국어 WER
  total: 음성 격차
  text: 텍스트 몫
  speech: 음성 몫
  as_text: 텍스트
  as_speech: 음성
  in_silence: 무음
  unchanged: 원래 음성
  changed: 바꾼 음성
  drop: 하락 폭
  orders: 순서 수
  original: 원래 순서
  mean: 순서별 평균
  every_order: 모든 순서에서 정답
  picked: 선택 비율
  bias: 위치 편향
  by: 분류
  value: 값
  other: 그 밖의 문항
  tagged: 한국 특화 문항
  earned: 득점
  possible: 만점
  band: 사람 오답률 구간
  human: 사람의 오답률
  model_errors: 모델의 오답률
  unparsed: 판독 불가
  cut_off: 응답 잘림
  failed: 실패
  wrong_language: 다른 언어
  skipped: 건너뜀
  unjudged: 미채점
  truncated: 음성 잘림
  looped: 같은 말 반복
  filtered: 콘텐츠 필터
  read_by_judge: 채점 모델이 판독
  replies: 응답 수
  error_misheard: 잘못 들음
  error_local-convention: 현지 관습
  error_knowledge: 지식 부족
  error_rule-induction: 규칙 추론
  error_unfinished: 미완성 답
  error_other: 기타
  hapsyo: 하십시오체
  haeyo: 해요체
  hae: 해체
  plain: 해라체
  falls: 등급 하락
  measure: 항목
  ratio: 한국어 / 영어
  n_pairs: 짝 문항 수
  benchmark: 벤치마크·과제
  score: 점수
  scale: 척도
  remark: 비고
  judge: 채점 모델
  scorer: 채점 방식
  agreement: 일치율, %
  kappa: κ
  scope: 범위
  rank_en: 영어 순위
  rank_ko: 한국어 순위
  better: 높은 쪽
  worse: 낮은 쪽
  difference: 차이
  p: p
  p_holm: 보정한 p
  between: 비교한 순위
  first: 앞의 순위
  second: 뒤의 순위
  tau: τ
  swaps: 역전된 쌍
  significant_swaps: 유의한 역전
  text_gap: 텍스트 격차
  without: 의심 문항 제외
  wrong_in_ko: 한국어만 오답
  wrong_in_en: 영어만 오답
  wrong_in: 틀린 언어
  en_id: 영어 문항
  ko_id: 한국어 문항
  agreeing: 모델 수

short:
  en: 영어
  ko: 한국어
  gap: 격차
  score: 점수
  interval: 95% 신뢰구간
  chance: 우연
  constant: 고정 답
  rank: 순위(영 / 한)
  before: 전
  after: 후
  drop: 하락
  unparsed: 판독 불가
  cut_off: 잘림
  failed: 실패
  wrong_language: 다른 언어
  items: 문항
  coverage: 채점률
  cer_en: 영어 CER
  cer_ko: 한국어 CER
  wer_en: 영어 WER
  wer_ko: 한국어 WER
  without: 제외 시
  suspects: 오답 영어/한국어

phrase:
  count_en: 영어 {count}{unit}
  count_ko: 한국어 {count}{unit}
  and: ", "
  things: 개
  people: 명
  hollow: "빈 표시: 구간에 0 포함"
  partial_key: "* 부분 결과"
  twins: 짝 문항 {ko}쌍
  same-task: 같은 과제, 영어 {en}문항·한국어 {ko}문항
  different-tests: "다른 시험이라 격차 없음: 영어 {en}문항·한국어 {ko}문항"
  only: "{language} 문항만 있음"
  constant: 최선의 고정 답 {score}
  cut_off: "길이 한도에서 잘린 응답: 영어 {en}개, 한국어 {ko}개"
  complete: "온전한 응답({en}개·{ko}개)의 격차: {gap}"
  needed: 유의하지 않음. 이만한 격차를 확인하려면 언어별 약 {items}문항 필요
  legend: 격차는 영어 점수에서 한국어 점수를 뺀 값입니다. 채점률은 영어/한국어 순입니다.
  partial: "부분 결과: 반영된 문항이 90% 미만인 과제가 있습니다."
  apart: 영역 평균에 넣지 않았습니다.
  between_languages: 영어와 한국어
  between_kinds: "{language}의 음성 질의응답과 음성 이해"
  ranking_holds: "{between} 순위: 같음"
  ranking_changes: "{between} 순위: {swaps}쌍 역전, 그중 {significant}쌍 유의"
  official: "{benchmark} 공식 종합 점수({input}): {score}"
  rotation: "{family}, {language}({input}): 출제한 모든 순서에서 정답 {score}%, 위치 편향 {bias}"
  errors: "오답 유형(모델이 분류, {input}, {language}): {kinds}"
  politeness: "높임 등급({input}): {levels}. 응답 안에서 등급 하락 {falls}%"
  difficulty: "모델의 오답과 사람의 오답률의 상관({input}): r = {r}"
  specific: "{family}({input}): 그 밖의 문항과 한국 특화 문항의 격차 {gap}"
  kappa: "채점 모델과 사람의 일치도({scorer}): {items}문항에서 κ = {kappa}"
  written: "전체 보고서: {path}"
  summary: "{benches} · {items}문항"
  made: kspeech {version} 버전으로 작성했습니다. 신뢰구간은 95%이며, 화자나 원본 음성이 같은 문항끼리의 상관을 반영합니다.
  score_axis: 점수와 95% 신뢰구간
  gap_axis: 격차(영어 − 한국어)
  points_axis: 격차와 95% 신뢰구간
  heat_map: 위는 격차, 아래는 영어 / 한국어 점수입니다. 공통 문항 기준이며 구간에 0이 들지 않으면 굵게, 점수만 있으면 회색으로 표시합니다.
  heat_map_scores: 공통 문항만 썼습니다.
  as_people: 사람과 같은 오답률
  correlation: "{items}문항에서 r = {r}"
  accented: >-
    외국어 억양이 있는 목소리로 잰 값입니다. 목소리의 영향이 섞여 있어 신뢰구간과 관계없이 모델의 격차라고 할 수 없습니다.
    같은 문항을 텍스트로 물으면 목소리의 영향이 없는 격차를 얻습니다.
  accented_key: 목소리 억양의 영향이 섞여 있습니다.
  hollow_accented: "빈 표시: 구간에 0 포함, 또는 {mark} 목소리 억양의 영향 포함"

caveat:
  flat_replies: "{language} 응답이 음성에 따라 달라지지 않습니다. 점수를 해석하기 전에 모델에 음성이 전달되는지 확인하십시오."
  cascade: >-
    캐스케이드 모델은 받아쓴 글만 읽으므로 성별, 나이, 화자 수 같은 화자 특성을 들을 수 없습니다. 그런 과제의 점수는 말의
    내용으로 추측한 결과입니다.
  shared_recognizer: >-
    이 모델의 음성 인식기({recognizer})는 음성 {items}개의 품질 검사에 쓴 것과 같습니다. 이 인식기가 잘 알아들은 음성만
    남았으므로 점수가 실제보다 높을 수 있습니다.
  failed: "응답을 받지 못해 채점하지 않은 문항({input}): {counts}. 가장 잦은 이유: {reason}."
  skipped: "건너뛰어 채점하지 않은 문항({input}): {counts}. 가장 잦은 이유: {reason}."
  unjudged: "미채점 응답({input}): {counts}. `kspeech score --judge NAME`으로 마저 채점할 수 있습니다."
  truncated: "앞부분만 잘라 모델에 들려준 음성({input}): {counts}."
  cut_off: "길이 한도에서 잘린 채로 채점한 응답({input}): {counts}."
  looped: "중단될 때까지 같은 말을 되풀이한 응답({input}): {counts}. 그대로 채점했습니다."
  filtered: "서버의 콘텐츠 필터가 막은 응답({input}): {counts}. 안전 과제에서는 거절로 보고, 다른 과제에서는 채점하지 않습니다."
  sampled: "서버가 온도 0을 받지 않아 무작위 추출로 생성한 응답({input}): {counts}. 다시 물으면 달라질 수 있습니다."
  blank: "비어 있어 0점으로 처리한 응답({input}): {counts}. 호출이 실패한 것이라면 `failed` 열에 원인을 적고 다시 채점하세요."
  served_as: "서버가 여러 모델로 응답했습니다: {models}. `--fresh`를 붙이면 모두 다시 묻습니다."
  scorers_differ: "실행마다 `{scorer}` 채점기의 버전이 다릅니다. `kspeech score`로 다시 채점할 수 있습니다."
  limited: 전체 {total}문항 가운데 {asked}문항을 뽑은 표본입니다(과제·언어별 최대 {limit}문항, 시드 {seed}).
  sample: "{bench} 벤치는 내장 예제로 만들었습니다. 작업 흐름을 보여 줄 뿐이며 모델의 순위를 가릴 수 없습니다."
  no_subset: >-
    {bench} 벤치의 {tag} 부분집합은 해당 표시가 붙은 문항이 없어 점수를 낼 수 없습니다. 벤치를 만들 때 표시를 지정하십시오.
  note: "{bench}: {note}"
  synthetic: "합성 음성: {counts}. 모델이 사람 목소리보다 더 잘 듣거나 더 못 들을 수 있습니다."
  accented: "원어민이 아닌 목소리의 음성: {counts}. 억양의 영향이 점수에 섞여 있습니다."
  voice_share: >-
    목소리의 영향(기본 제공 수치): 같은 문장을 사람이 읽었을 때와 비교한 {engine} 음성의 글자 오류율 변화는 한국어 {added_ko:+.1f}%p,
    영어 {added_en:+.1f}%p입니다({recognizer}). 그 차이인 {value:+.1f}%p [{low:.1f}, {high:.1f}]는 오류율의 차이이며 이 보고서의
    점수와는 단위가 다릅니다. `kspeech voice-share`로 가지고 있는 녹음에서 직접 잴 수 있습니다.
  own_voice_share: >-
    목소리의 영향(사용자의 녹음으로 측정: {corpus}, 한국어 {sentences_ko}문장·영어 {sentences_en}문장): {engine} 음성의 글자 오류율
    변화는 한국어 {added_ko:+.1f}%p, 영어 {added_en:+.1f}%p입니다({recognizer}). 그 차이인 {value:+.1f}%p [{low:.1f}, {high:.1f}]는
    오류율의 차이이며 이 보고서의 점수와는 단위가 다릅니다.
  tuned_voice: >-
    {engine}의 한국어는 {listener}에 맞추어 조정했고, 음성 검사와 영향 측정도 {listener}가 합니다. 다른 청취자가 확인한 적이
    없으므로 다른 모델에서는 목소리의 영향이 더 클 수 있습니다.
  failed_check: "원문 대조 검사를 통과하지 못한 음성: {counts}."
  unreviewed: "모델이 작성하고 사람이 검수하지 않은 문항: {counts}."
  bulk_approved: "하나씩 읽지 않고 일괄 승인한 문항: {counts}."
  voices_differ: 짝 문항 {items}쌍은 두 언어의 목소리가 다릅니다. 그 차이가 격차에 섞여 있습니다.
  without_twin: 짝 문항으로 비교하는 과제에서 짝이 없거나 새로 설계한 {items}문항은 계산에서 뺐습니다.
  repeated: 두 벤치에 함께 들어 있는 {items}문항은 한 번만 셌습니다.
  many_values: "{family} 영역의 {label} 분류는 값이 {limit}가지를 넘어 따로 나누지 않았습니다."
  few_speakers: "{family} 영역은 화자가 적습니다({counts}). 신뢰구간을 좁히려면 문항보다 화자를 늘리는 편이 낫습니다."
  few_in_class: "{language} {task} 과제에는 화자가 적은 범주가 있습니다({classes}). 그 범주의 점수는 다른 화자에게 일반화하기 어렵습니다."
  no_audio: "음성이 없어 audio 입력에서도 글로 출제한 문항: {counts}."
  one_speaker: >-
    {task} 과제의 모든 {language} 문항은 화자나 출처가 같습니다. 그 영향을 잴 수 없어 문항 간 상관계수의 가정값({correlation})으로
    신뢰구간을 구했습니다.
  nothing_common: 같은 입력에서 모든 실행이 답한 문항이 없어 순위를 매기지 않았습니다.
  content_differs: "{input} 입력의 {items}문항은 ID가 같지만 글이나 음성이 달라 실행 간 비교에서 뺐습니다."
  judges_differ: "{input} 입력의 {items}문항은 채점 모델이 서로 달라 실행 간 비교에서 뺐습니다."
  rejected_twins: "검토자가 의심 짝 문항을 반려하여 뺀 문항: {items}개. 공식 점수에는 그대로 들어 있습니다."

page:
  show: 보기
  all_tasks: 모든 과제
  search: 질문과 응답 검색
  lost: 영어는 정답, 한국어는 오답
  won: 영어는 오답, 한국어는 정답
  both_wrong: 둘 다 오답
  both_right: 둘 다 정답
  wrong: 오답이 있는 문항
  speech_lost: 텍스트는 정답, 음성은 오답
  unparsed: 판독 불가
  cut_off: 응답 잘림
  wrong_language: 다른 언어로 응답
  level_falls: 높임 등급 하락
  speech_level: 높임 등급
  unscored: 실패·건너뜀·미채점
  all: 모든 문항
  count: "{total}개 중 {from}–{to}"
  none: 조건에 맞는 문항이 없습니다.
  previous: 이전
  next: 다음
  answer: 정답
  reply: 응답
  read_as: 읽어 낸 답
  heard: 인식 결과
  verdict: 채점 모델
  error_kind: 오답 유형(모델이 분류)
  no_audio: "음성 파일이 없습니다: {path}"
  browser_note: 여기서는 평점 4점과 5점을 정답으로, 받아쓰기는 오류가 없을 때만 정답으로 봅니다. 음성은 잡음이나 속도 변화 없이 원본으로 재생합니다.
  mark_r: 정답
  mark_w: 오답
  mark_u: 판독 불가
  mark_f: 실패
  mark_s: 건너뜀
  mark_j: 미채점
  model: 모델
  inputs: 입력
  settings: 설정
  files: 표와 그림
  svg: SVG로 저장
