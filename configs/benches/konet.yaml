title: KoNET, four levels of Korean national exams, from your clone of github.com/naver-ai/KoNET
size: {ko: 2377}
source: KoNET
licence: AGPL-3.0-or-later
credit: Park and Kim, NAACL 2025; NAVER Cloud Corp. The exam papers are their publisher's.
build_options: [source, spoken, chain_of_thought, labels, ocr, papers]
request_answer_form: true
settings: {questions_in_images: true}
averaging:
  - {name: KoNET, language: ko, over: items, task_count: 4, note: "accuracy over all items, ignoring points"}
tasks:
  - family: konet
    language: ko
    files: answers.json
    reader: kspeech.sources.readers.konet:read
    answer_format: text
