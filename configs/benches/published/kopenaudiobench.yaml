# KOpenAudioBench beside OpenAudioBench. Its AlpacaEval items come from VoiceBench's 636, not OpenAudioBench's 199.
korean: KRAFTON/KOpenAudioBench
subsets:
  alpacaeval_full: {family: open-ended, scorer: rating, korean: alpacaeval_full-test, english: alpacaeval_full}
  llamaqa:
    {family: short-answer, scorer: short, korean: llamaqa, english: llama_questions,
     repo: baichuan-inc/OpenAudioBench, question: questions, answer: answer}
  trivia_qa:
    {family: short-answer, scorer: short, korean: trivia_qa, english: trivia_qa,
     repo: baichuan-inc/OpenAudioBench, question: question, answer: answer_normalized_aliases, separator: ","}
  web_questions:
    {family: short-answer, scorer: short, korean: web_questions, english: web_questions,
     repo: baichuan-inc/OpenAudioBench, question: question, answer: answers, separator: ";"}
