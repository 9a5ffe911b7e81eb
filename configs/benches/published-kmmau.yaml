name: kmmau
title: KMMAU beside the speech part of MMAU, with which it shares no items
size: {ko: 2204, en: 333}
loader: kspeech.sources.readers.published:different_tests
averaging:
  - &averaging
    name: KMMAU
    language: ko
    over: items
    note: accuracy over all items, as in MMAU; no official averaging is known for KMMAU
  # For English items that `kspeech build --bench kmmau` made.
  - <<: *averaging
    name: KMMAU's tasks in English
    language: en
    tasks: [age, gender, number_of_speakers, word_order, word_frequency_counting, fact_extraction, topic_summary,
            general_counting, role_profession]
  - {name: MMAU (speech), language: en, over: items, note: accuracy over all items}
scorer: choice
answer_format: [text, letter, number]
task_in_id: true
bad_rows: skip

language: ko
data: hf:KRAFTON/KMMAU
licence: CC-BY-NC-SA-4.0
credit: KRAFTON
reader: kspeech.sources.readers.mmau:kmmau
columns: {prompt: question, answers: answer}
option_count: 4

tasks:
  - {task: age, family: speaker, files: age/test*.parquet, option_count: 3}
  - {task: gender, family: speaker, files: gender/test*.parquet, option_count: 2}
  - {task: number_of_speakers, family: speaker, files: number_of_speakers/test*.parquet}
  - {task: word_order, family: content, files: word_order/test*.parquet}
  - {task: word_frequency_counting, family: content, files: word_frequency_counting/test*.parquet}
  - {task: fact_extraction, family: content, files: fact_extraction/test*.parquet}
  - {task: topic_summary, family: content, files: topic_summary/test*.parquet}
  - {task: general_counting, family: content, files: general_counting/test*.parquet}
  - {task: role_profession, family: content, files: role_profession/test*.parquet}

  - language: en
    data: hf:gamma-lab-umd/MMAU-test-mini
    licence: CC-BY-NC-4.0
    credit: MMAU, Sakshi et al. 2024
    files: ["test?mini*.parquet", "*test?mini*.json"]
    reader: kspeech.sources.readers.mmau:mmau
    columns: {answers: answer}
