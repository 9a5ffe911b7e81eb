name: kopenaudiobench
title: KOpenAudioBench beside OpenAudioBench
size: {ko: 2835, en: 2936}
loader: kspeech.sources.readers.published:spoken_qa
averaging:
  - &averaging
    name: KOpenAudioBench
    language: ko
    over: tasks
    note: mean of the four tasks, with ratings multiplied by 20; no official averaging is known
  - {<<: *averaging, name: OpenAudioBench, language: en}
family: short-answer
scorer: short
task_in_id: true
bad_rows: skip

tasks:
  - <<: &korean
      language: ko
      data: hf:KRAFTON/KOpenAudioBench
      licence: Apache-2.0
      credit: KRAFTON
      reader: kspeech.sources.readers.voicebench:korean_aliases
      columns: {id: id, audio: audio, transcript: transcription, answers: answer}
      rendering: {engine: Qwen3-TTS, voice: not stated, licence: Apache-2.0}
    task: alpacaeval_full
    family: open-ended
    scorer: rating
    files: alpacaeval_full-test/test*.parquet
    reader: null
    # Named by their text, these items have one id in both benchmarks, whatever each calls them.
    columns: {id: null, audio: audio, transcript: transcription, answers: null}
    sources: ["alpacaeval_full-test/{id}"]
  - {<<: *korean, task: llamaqa, files: llamaqa/test*.parquet, sources: ["llamaqa/{id}"]}
  - {<<: *korean, task: trivia_qa, files: trivia_qa/test*.parquet, sources: ["trivia_qa/{id}"]}
  - {<<: *korean, task: web_questions, files: web_questions/test*.parquet, sources: ["web_questions/{id}"]}

  # The Korean items come from VoiceBench's 636, and not from OpenAudioBench's own 199.
  - task: alpacaeval_full
    family: open-ended
    scorer: rating
    language: en
    data: hf:hlt-lab/voicebench
    source: AlpacaEval
    licence: CC-BY-NC-4.0
    credit: Li et al. 2023, Stanford
    files: alpacaeval_full/*.parquet
    columns: {audio: audio, transcript: prompt, answers: null}
    rendering: &synthetic {engine: the English release's text-to-speech, voice: not stated, licence: not stated}
  - <<: &english
      language: en
      data: hf:baichuan-inc/OpenAudioBench
      licence: NOASSERTION
      credit: Baichuan Inc.
      reader: kspeech.sources.readers.voicebench:open_audio_bench
      rendering: *synthetic
    task: llamaqa
    files: llama_questions/llama_questions.csv
    columns: {transcript: questions, answers: answer}
  - <<: *english
    task: trivia_qa
    files: trivia_qa/trivia_qa.csv
    columns: {transcript: question, answers: answer_normalized_aliases}
    separator: ","
  - <<: *english
    task: web_questions
    files: web_questions/web_questions.csv
    columns: {transcript: question, answers: answers}
    separator: ";"
