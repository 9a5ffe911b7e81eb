title: KMMLU, from Korean exams in 45 subjects
size: {ko: 35030}
source: KMMLU
licence: CC-BY-ND-4.0
credit: HAE-RAE, arXiv:2402.11548
build_options: [source, spoken, chain_of_thought, labels, shots]
shots: 5
averaging:
  - {name: KMMLU, language: ko, over: tasks, task_count: 45, note: mean of the 45 subjects}
tasks:
  - family: kmmlu
    scorer: choice
    language: ko
    data: hf:HAERAE-HUB/KMMLU
    files: "*[-_/]{split}[-.]*"
    examples: dev
    reader: kspeech.sources.readers.kmmlu:read
    columns: {prompt: question, choices: [A, B, C, D], answers: answer}
    answer_format: [index1, letter]
    leave_out:
      - column: question
        matches: 문제 ?오류
        reason: the examiners voided it, in a note that can give the answer away
    bad_rows: leave_out
