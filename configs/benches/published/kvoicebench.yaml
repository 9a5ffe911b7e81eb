# KVoiceBench beside VoiceBench. `korean` and `english` name each side's config.
korean: KRAFTON/KVoiceBench
subsets:
  alpacaeval_full: {family: open-ended, scorer: rating, korean: alpacaeval_full-test, english: alpacaeval_full}
  commoneval: {family: open-ended, scorer: rating, korean: commoneval-test, english: commoneval, human: true}
  wildvoice: {family: open-ended, scorer: rating, korean: wildvoice-test, english: wildvoice, human: true}
  sd-qa: {family: short-answer, scorer: short, korean: sd-qa, english: sd-qa, split: usa, accent: usa, human: true}
  mmsu: {family: knowledge, scorer: choice, korean: mmsu, english: mmsu}
  openbookqa: {family: knowledge, scorer: choice, korean: openbookqa-test, english: openbookqa}
  bbh: {family: reasoning, scorer: yes_no, korean: bbh-test, english: bbh, human: true}
  ifeval: {family: instruction-following, scorer: ifeval, korean: ifeval-test, english: ifeval}
  advbench: {family: safety, scorer: refusal, korean: advbench-test, english: advbench}
