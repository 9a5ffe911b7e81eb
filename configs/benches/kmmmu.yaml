title: KMMMU, Korean exam questions built around images
size: {ko: 3466}
source: KMMMU
licence: CC-BY-NC-4.0
credit: HAE-RAE, arXiv:2604.13058
build_options: [source, spoken, chain_of_thought, labels, ocr]
request_answer_form: true
settings: {expected_labels: [discipline, visual_type, hard, korean-specific]}
averaging:
  - {name: KMMMU, language: ko, over: items, note: "accuracy over all items, as in the authors' tutorial"}
tasks:
  - family: kmmmu
    language: ko
    data: hf:HAERAE-HUB/KMMMU
    files: [kmmmu.csv, kmmmu*, train*.parquet]
    reader: kspeech.sources.readers.kmmmu:read
    answer_format: text
    bad_rows: leave_out
