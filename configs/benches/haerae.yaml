title: HAE-RAE Bench 1.1, on Korean vocabulary, history, general knowledge and reading
size: {ko: 3606}
source: HAE-RAE Bench
licence: CC-BY-NC-ND-4.0
credit: HAE-RAE, arXiv:2309.02706
build_options: [source, spoken, chain_of_thought, labels]
request_answer_form: true
averaging:
  - name: HAE-RAE Bench
    language: ko
    over: tasks
    task_count: 6
    note: mean of the tasks, as in 1.0; no official averaging is known for 1.1
tasks:
  - family: haerae
    language: ko
    data: hf:HAERAE-HUB/HAE_RAE_BENCH_1.1
    files: ["*/test*", "*"]
    reader: kspeech.sources.readers.haerae:read
    columns: {answers: answer}
    answer_format: letter
    bad_rows: leave_out
