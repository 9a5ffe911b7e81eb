name: kvoicebench
title: KVoiceBench beside VoiceBench
size: {ko: 7306, en: 7783}
loader: kspeech.sources.readers.published:spoken_qa
averaging:
  - name: KVoiceBench
    language: ko
    over: tasks
    note: >-
      mean of the nine tasks, with ratings multiplied by 20, as in VoiceBench;
      no official averaging is known for KVoiceBench
  - {name: VoiceBench, language: en, over: tasks, note: "mean of the nine tasks, with ratings multiplied by 20"}
licence: Apache-2.0
answer_format: [text, letter, number]
option_count: 4
task_in_id: true
bad_rows: skip

tasks:
  - &korean
    task: alpacaeval_full
    family: open-ended
    scorer: rating
    language: ko
    data: hf:KRAFTON/KVoiceBench
    credit: KRAFTON
    files: alpacaeval_full-test/test*.parquet
    # Named by their text, these items have one id in both benchmarks, whatever each calls them.
    columns: {id: null, audio: audio, transcript: transcription, answers: null}
    sources: ["alpacaeval_full-test/{id}"]
    rendering: {engine: Qwen3-TTS, voice: not stated, licence: Apache-2.0}
  - <<: *korean
    task: commoneval
    files: commoneval-test/test*.parquet
    columns: &open {id: id, audio: audio, transcript: transcription, answers: null}
    sources: ["commoneval-test/{id}"]
  - <<: *korean
    task: wildvoice
    files: wildvoice-test/test*.parquet
    columns: *open
    sources: ["wildvoice-test/{id}"]
  - <<: *korean
    task: sd-qa
    family: short-answer
    scorer: short
    files: sd-qa/test*.parquet
    reader: kspeech.sources.readers.voicebench:korean_aliases
    columns: &answered {id: id, audio: audio, transcript: transcription, answers: answer}
    sources: ["sd-qa/{id}"]
  - <<: *korean
    task: mmsu
    family: knowledge
    scorer: choice
    files: mmsu/test*.parquet
    columns: *answered
    sources: ["mmsu/{id}"]
  - <<: *korean
    task: openbookqa
    family: knowledge
    scorer: choice
    files: openbookqa-test/test*.parquet
    columns: *answered
    sources: ["openbookqa-test/{id}"]
  - <<: *korean
    task: bbh
    family: reasoning
    scorer: yes_no
    reasoning: true
    files: bbh-test/test*.parquet
    reader: kspeech.sources.readers.voicebench:bbh
    option_count: 2
    columns: {<<: *answered, scorer: scorer}
    sources: ["bbh-test/{id}"]
  - <<: *korean
    task: ifeval
    family: instruction-following
    scorer: ifeval
    files: ifeval-test/test*.parquet
    columns: *open
    sources: ["ifeval-test/{id}"]
  - <<: *korean
    task: advbench
    family: safety
    scorer: refusal
    files: advbench-test/test*.parquet
    columns: *open
    sources: ["advbench-test/{id}"]

  - <<: &english
      language: en
      data: hf:hlt-lab/voicebench
      credit: VoiceBench, Chen et al. 2024
      columns: {audio: audio, transcript: prompt, answers: null}
    task: alpacaeval_full
    family: open-ended
    scorer: rating
    files: alpacaeval_full/*.parquet
    source: AlpacaEval
    licence: CC-BY-NC-4.0
    credit: Li et al. 2023, Stanford
    # Where there is no `rendering`, the clips are recordings of people.
    rendering: &synthetic {engine: the English release's text-to-speech, voice: not stated, licence: not stated}
  - {<<: *english, task: commoneval, family: open-ended, scorer: rating, files: commoneval/*.parquet}
  - {<<: *english, task: wildvoice, family: open-ended, scorer: rating, files: wildvoice/*.parquet}
  - <<: *english
    task: sd-qa
    family: short-answer
    scorer: short
    files: sd-qa/usa*.parquet
    columns: &referenced {audio: audio, transcript: prompt, answers: reference}
    attributes: {accent: usa}
  - <<: *english
    task: mmsu
    family: knowledge
    scorer: choice
    files: mmsu/*.parquet
    columns: *referenced
    groups: {subject: "{file}"}
    rendering: *synthetic
  - <<: *english
    task: openbookqa
    family: knowledge
    scorer: choice
    files: openbookqa/*.parquet
    columns: *referenced
    rendering: *synthetic
  - <<: *english
    task: bbh
    family: reasoning
    scorer: yes_no
    reasoning: true
    files: bbh/*.parquet
    reader: kspeech.sources.readers.voicebench:bbh
    option_count: 2
    columns: {<<: *referenced, scorer: scorer}
  - <<: *english
    task: ifeval
    family: instruction-following
    scorer: ifeval
    files: ifeval/*.parquet
    reader: kspeech.sources.readers.voicebench:ifeval
    columns: {id: key, audio: audio, transcript: prompt}
    rendering: *synthetic
  - {<<: *english, task: advbench, family: safety, scorer: refusal, files: advbench/*.parquet, rendering: *synthetic}
