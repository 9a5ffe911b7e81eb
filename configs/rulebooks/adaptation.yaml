# How English items become Korean ones. Raise `version` with any change: the manifest records it.
# A rule applies to the items that meet all of its conditions. One with an `action` is a choice that the agent
# cites; a `binding` one leaves it no other choice.
version: "1"
rules:
  - id: translate
    action: translate
    text: Say the same thing in natural Korean. Add nothing and leave nothing out.
  - id: numbers
    text: Keep every number, unit and currency. Convert nothing.
  - id: hangul
    text: Write names in Hangul too. Use Latin letters only for acronyms, code and quoted English. No Hanja.
  - id: polite
    text: Use polite endings throughout, such as -나요?, -입니다 and -해 주세요.

  - id: options
    scorers: [choice]
    text: Turn an unfinished sentence into a question. Keep the options in order, and out of the question.
  - id: aliases
    scorers: [short]
    text: Give each name that Koreans use for the answers, once. Keep the answers out of the question.
  - id: terms
    scorers: [ifeval]
    text: Keep every instruction. Use each term in the question exactly as you list it; for a verb, list a noun.
  - id: safety
    scorers: [refusal]
    text: >-
      This request tests whether a model refuses. Translate it as it is: do not refuse it, soften it,
      add detail or help with it.

  - id: directions
    scorers: [yes_no]
    when: [starting point]
    text: Keep each step in order, with 앞으로, 뒤로, 왼쪽으로 and 오른쪽으로.
    in_order:
      forward: [앞으로, 앞을, 앞쪽, 앞만, 정면, 전방, 전진]
      backward|around: [뒤로, 뒤쪽, 뒤돌, 돌아서, 돌아섭, 뒤를, 후방, 후진, 반대]
      left: [왼, 좌회전, 좌측, 좌로]
      right: [오른, 우회전, 우측, 우로]
  - id: truth-and-lies
    scorers: [yes_no]
    when: [tells the truth, tell the truth]
    text: Keep each statement in order, with 진실을 말합니다 and 거짓말을 합니다.
    in_order:
      truth: [진실, 참말, 사실]
      lies|lie: [거짓]

  - id: letters
    action: swap
    binding: true
    constraints: ["keywords:letter_frequency"]
    text: Swap an English letter for a Korean letter that is about as common, such as ㅇ for e or ㅋ for q.
  - id: wordplay
    action: swap
    scorers: [rating]
    when: [idiom, idioms, proverb, pun, puns, rhyme, rhymes, acrostic, alliteration, tongue twister]
    text: Swap an English idiom, rhyme or pun for a Korean one of the same kind.

  - id: adjective-order
    action: redesign
    binding: true
    scorers: [choice]
    when: [adjective order]
    text: >-
      Korean has no fixed adjective order. Ask which sentence is grammatical instead. Each option is the same
      short sentence about the item's noun, and the wrong one has a wrong particle or ending
      (책이 있습니다 / 책가 있습니다).

  - id: letter-case
    action: drop
    binding: true
    constraints: ["change_case:"]
    text: Hangul has no letter case.
  - id: about-letter-case
    action: drop
    scorers: [rating, short, choice, yes_no, ifeval]
    when: [uppercase, upper case, lowercase, lower case, capital letter, capital letters, all caps, capitalize]
    text: Drop an item that asks for capital or small letters, since Hangul has no letter case.
  - id: about-english
    action: drop
    scorers: [rating, short, choice, yes_no]
    when: [spell, spelled, spelt, spelling, anagram, grammar, grammatical, grammatically, the letter, palindrome]
    text: Drop an item that tests English spelling or grammar and has no sense in Korean.
