title: New questions in the manner of KMMAU, made from your corpora
build_options: [corpus, english_corpus]
steps: [draft, review]
step_code: {read: kspeech.builder.kmmau.steps:read, draft: kspeech.builder.kmmau.steps:draft}
tasks:
  - {task: gender, family: speaker}
  - {task: age, family: speaker}
  - {task: number_of_speakers, family: speaker}
  - {task: word_order, family: content}
  - {task: word_frequency_counting, family: content}
  # Written by an agent or a person, and built only when named.
  - {task: fact_extraction, family: content}
  - {task: topic_summary, family: content}
  - {task: general_counting, family: content}
  - {task: role_profession, family: content}

# The wording of KMMAU's rule-made questions. Model-written.
#
# `gives_away` is a regular expression: a clip whose text matches it is not used for that task.
# `{이/가}` becomes the form of the particle that fits the word.

settings:
  ko:
    gender:
      prompt: 녹음에서 말하는 사람의 성별은 무엇입니까?
      options: {female: 여성, male: 남성}
      gives_away: >-
        남자|여자|남성|여성|소년|소녀|사내|계집|남학생|여학생|총각|처녀|숙녀|신사|남편|아내|신랑|와이프|마누라|집사람|오빠|언니|누나|(?<![가-힣])형(?:님|[이은도을과]?\b)|엄마|아빠|아줌마|아저씨|임신|출산|군대|입대|(?:나는|난|저는|전|내가|제가)\s.{0,12}(?:아들|딸|어머니|아버지|할머니|할아버지)
    age:
      prompt: 녹음에서 말하는 사람의 연령대는 무엇입니까?
      options:
        teens: 10대
        20s: 20대
        30s: 30대
        40s: 40대
        50s: 50대
        60+: 60대
        up_to: "{last} 이하"
        from: "{first} 이상"
        span: "{first}~{last}"
      gives_away: >-
        나이|연세|연령|[\d십열한두세네섯곱덟홉무]\s?살|[\d십]\s?[세대]|스물|서른|마흔|예순|일흔|여든|(?<![가-힣])쉰|년\s?생|학번|학년|[초중고]등?학[교생]|대학생|수능|환갑|칠순|은퇴|정년|손주|손자|손녀
    number_of_speakers:
      prompt: 녹음에서 말하는 사람은 모두 몇 명입니까?
      options: {1: 1명, 2: 2명, 3: 3명, 4: 4명}
      gives_away: '혼자|(?<![가-힣])(?:둘|셋|넷)이|[1-4한두세네]\s?(?:명|사람|분이)'
    word_order:
      prompts:
        first: 다음 단어 가운데 녹음에서 가장 먼저 나오는 것은 무엇입니까?
        last: 다음 단어 가운데 녹음에서 가장 마지막에 나오는 것은 무엇입니까?
    word_frequency_counting:
      prompt: 녹음에서 단어 ‘{word}’{이/가} 모두 몇 번 나옵니까?
      # 회 and not 번, since 2번 also means "the second option".
      options: {1: 1회, 2: 2회, 3: 3회, 4: 4회}
      gives_away: '[1-4한두세네]\s?(?:번|차례|회)'

  en:
    gender:
      prompt: What is the gender of the person speaking in the recording?
      options: {female: Female, male: Male}
      gives_away: >-
        \b(?:(?:wo)?m[ae]n|(?:fe)?males?|girls?|boys?|lad(?:y|ies)|gentlem[ae]n|guys?|wi(?:fe|ves)|husbands?|(?:girl|boy)friends?|pregnant|name\sis|call\sme|(?:I\sam|I.m|as\sa)\s.{0,20}(?:mother|father|mom|mum|dad|son|daughter|sister|brother))\b
    age:
      prompt: Which age group is the person speaking in the recording in?
      options:
        teens: Teens
        20s: 20s
        30s: 30s
        40s: 40s
        50s: 50s
        60+: 60s
        up_to: "{last} or younger"
        from: "{first} or older"
        span: "{first} to {last}"
      gives_away: >-
        \b(?:aged?|years?[\s-]old|teen(?:s|age|agers?)?|(?:twen|thir|for|fif|six|seven|eigh)ties|my\s\d0s|(?:I\sam|I.m|turned|turning)\s(?:\d+|\w+teen|\w+ty)|was\sborn|retired|high\sschool|grand(?:child|children|son|daughter|kids?))\b
    number_of_speakers:
      prompt: How many different people speak in the recording?
      options: {1: 1 person, 2: 2 people, 3: 3 people, 4: 4 people}
      gives_away: '\b(?:alone|by\smyself|(?:[1-4]|one|two|three|four|both)\s(?:of\sus|people|persons?|speakers?))\b'
    word_order:
      prompts:
        first: Which of these words is said first in the recording?
        last: Which of these words is said last in the recording?
    word_frequency_counting:
      prompt: How many times is the word "{word}" said in the recording?
      options: {1: 1 time, 2: 2 times, 3: 3 times, 4: 4 times}
      gives_away: '\b(?:once|twice|thrice|(?:[1-4]|one|two|three|four)\stimes?)\b'
