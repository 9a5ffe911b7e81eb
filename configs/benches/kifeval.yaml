title: The constraints that the published Korean IFEval lacks, recovered from its text
size: {ko: 279}
licence: Apache-2.0
credit: KRAFTON
loader: kspeech.sources.readers.published:without_constraints
steps: [draft, review]
step_code: {draft: kspeech.builder.steps.drafting:recover_constraints}
build_options: [source]
tasks:
  - task: ifeval
    family: instruction-following
    scorer: ifeval
    language: ko
    data: hf:KRAFTON/KVoiceBench
    files: ifeval-test/test*.parquet
    columns: {id: id, audio: audio, transcript: transcription, answers: null}
    sources: ["ifeval-test/{id}"]
    rendering: {engine: Qwen3-TTS, voice: not stated, licence: Apache-2.0}
    task_in_id: true
    bad_rows: skip
