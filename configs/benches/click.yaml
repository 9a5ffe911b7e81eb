title: CLIcK, on Korean culture and language
size: {ko: 1995}
source: CLIcK
licence: NOASSERTION
credit: Kim et al., LREC-COLING 2024
build_options: [source, spoken, chain_of_thought, labels]
averaging:
  - {name: CLIcK, language: ko, over: items, task_count: 11, note: accuracy over all items; no official averaging is known}
tasks:
  - family: click
    scorer: choice
    language: ko
    data: hf:EunsuKim/CLIcK
    files: [train*, "*.json"]
    reader: kspeech.sources.readers.click:read
    columns: {answers: answer}
    answer_format: [text, letter, number]
    bad_rows: leave_out
