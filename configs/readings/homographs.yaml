# What tells a spelled-out Korean numeral from an ordinary word with the same spelling.

# Numerals that are more often other words. They count only before a counter.
ordinary: >-
  천사 백사 만사 만일 만이 천이 백이 이만 오만 사만 일만 이천 사천 구천 구조 일조 이조 사조 삼조 백조 천조 만조 천만 만삼
  백일 천일 만오 백구 천구 만구 십일조 구조사 이조사 구조만 구조이 구조일 백조이 이만이 만만 조만 일만이

# The only counters before which 이 is two, and not "this".
after_i: >-
  개월 개국 년 월 원 층 학년 학기 교시 호선 인분 주일 주년 세기 초 퍼센트 달러 유로 엔 미터 센티미터 밀리미터 킬로미터 킬로그램
  그램 리터 밀리리터 톤 등급

# Pairs of a one-syllable numeral and a counter that are not a number when spaced.
not_numbers: 일 부터, 일 시기, 일 시장, 일 등, 일 수, 일 동, 일 자, 만 세, 만 일, 영 수, 네 말, 네 방, 네 가족, 네 입, 네 발, 열 수

# One-syllable numerals with a counter that are numbers even without a space.
joined: >-
  [일이삼사오칠팔구]월 [일이삼사오육칠팔구십백천]년 [일이삼사오육칠팔구십]층 [십백천만][원명] [삼오십]분 .개월 .학년 .학기 .퍼센트
  [한두세네][개명살번] .시간 .마리 .가지 .번째 .사람

# After an object, 한 before these is the verb "did".
after_the_verb_han: 사람 분 해 말 가족 나라 곳 경기 게임 작품 문장 문제 방
