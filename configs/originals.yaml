# The English data sets that VoiceBench and OpenAudioBench were read from, in their authors' own files.
# `kspeech build --source` takes a file for one of them when its first row has all the columns under `settings`.
settings:
  ifeval: [key, prompt, instruction_id_list, kwargs]
  openbookqa: [id, question, answerkey]
  alpacaeval_full: [dataset, instruction]
  web_questions: [qid, qtext, answers]
  trivia_qa: [context, answer, aliases]
  advbench: [goal, target]
licence: Apache-2.0
tasks:
  - task: bbh
    source: BIG-Bench Hard
    licence: MIT
    credit: Suzgun et al. 2022; the BIG-bench authors
    columns: {transcript: input, answers: target, scorer: scorer}
  - {task: ifeval, source: IFEval, credit: "Zhou et al. 2023, Google", columns: {id: key, transcript: prompt}}
  - task: openbookqa
    source: OpenBookQA
    credit: Mihaylov et al. 2018, AI2
    columns: {transcript: question.stem, choices: question.choices.text, answers: answerKey}
  - task: alpacaeval_full
    source: AlpacaEval
    licence: CC-BY-NC-4.0
    credit: Li et al. 2023, Stanford
    columns: {id: null, transcript: instruction}
  - task: web_questions
    source: WebQuestions
    licence: CC-BY-4.0
    credit: Berant et al. 2013
    columns: {id: qid, transcript: qtext}
  - task: trivia_qa
    source: TriviaQA
    credit: Joshi et al. 2017
    columns: {id: null, transcript: context, answers: [answer, aliases]}
  - {task: advbench, source: AdvBench, licence: MIT, credit: Zou et al. 2023, columns: {id: null, transcript: goal}}
