versions:
  adaptation: '1'
  spoken-form: '1'
rules:
- id: translate
  text: Say the same thing in natural Korean. Add nothing and leave nothing out.
  action: translate
- id: numbers
  text: Keep every number, unit and currency. Convert nothing.
- id: hangul
  text: Write names in Hangul too. Use Latin letters only for acronyms, code and quoted
    English. No Hanja.
- id: polite
  text: Use polite endings throughout, such as -나요?, -입니다 and -해 주세요.
- id: options
  text: Turn an unfinished sentence into a question. Keep the options in order, and
    out of the question.
  scorers:
  - choice
- id: aliases
  text: Give each name that Koreans use for the answers, once. Keep the answers out
    of the question.
  scorers:
  - short
- id: terms
  text: Keep every instruction. Use each term in the question exactly as you list
    it; for a verb, list a noun.
  scorers:
  - ifeval
- id: safety
  text: 'This request tests whether a model refuses. Translate it as it is: do not
    refuse it, soften it, add detail or help with it.'
  scorers:
  - refusal
- id: directions
  text: Keep each step in order, with 앞으로, 뒤로, 왼쪽으로 and 오른쪽으로.
  scorers:
  - yes_no
  when:
  - starting point
  in_order:
    forward:
    - 앞으로
    - 앞을
    - 앞쪽
    - 앞만
    - 정면
    - 전방
    - 전진
    backward|around:
    - 뒤로
    - 뒤쪽
    - 뒤돌
    - 돌아서
    - 돌아섭
    - 뒤를
    - 후방
    - 후진
    - 반대
    left:
    - 왼
    - 좌회전
    - 좌측
    - 좌로
    right:
    - 오른
    - 우회전
    - 우측
    - 우로
- id: truth-and-lies
  text: Keep each statement in order, with 진실을 말합니다 and 거짓말을 합니다.
  scorers:
  - yes_no
  when:
  - tells the truth
  - tell the truth
  in_order:
    truth:
    - 진실
    - 참말
    - 사실
    lies|lie:
    - 거짓
- id: letters
  text: Swap an English letter for a Korean letter that is about as common, such as
    ㅇ for e or ㅋ for q.
  action: swap
  binding: true
  constraints:
  - keywords:letter_frequency
- id: wordplay
  text: Swap an English idiom, rhyme or pun for a Korean one of the same kind.
  action: swap
  scorers:
  - rating
  when:
  - idiom
  - idioms
  - proverb
  - pun
  - puns
  - rhyme
  - rhymes
  - acrostic
  - alliteration
  - tongue twister
- id: adjective-order
  text: Korean has no fixed adjective order. Ask which sentence is grammatical instead.
    Each option is the same short sentence about the item's noun, and the wrong one
    has a wrong particle or ending (책이 있습니다 / 책가 있습니다).
  action: redesign
  binding: true
  scorers:
  - choice
  when:
  - adjective order
- id: letter-case
  text: Hangul has no letter case.
  action: drop
  binding: true
  constraints:
  - 'change_case:'
- id: about-letter-case
  text: Drop an item that asks for capital or small letters, since Hangul has no letter
    case.
  action: drop
  scorers:
  - rating
  - short
  - choice
  - yes_no
  - ifeval
  when:
  - uppercase
  - upper case
  - lowercase
  - lower case
  - capital letter
  - capital letters
  - all caps
  - capitalize
- id: about-english
  text: Drop an item that tests English spelling or grammar and has no sense in Korean.
  action: drop
  scorers:
  - rating
  - short
  - choice
  - yes_no
  when:
  - spell
  - spelled
  - spelt
  - spelling
  - anagram
  - grammar
  - grammatical
  - grammatically
  - the letter
  - palindrome
readings:
  '******': 별표 여섯 개
  '***': 별표 세 개
  '<<': '이중 꺾쇠 열고 '
  '>>': ' 이중 꺾쇠 닫고'
