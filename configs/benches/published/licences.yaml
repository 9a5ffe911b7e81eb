# The terms of each source, as its makers state them. A source that states none is not shared.
KRAFTON/KVoiceBench: {name: Apache-2.0, credit: KRAFTON}
KRAFTON/KOpenAudioBench: {name: Apache-2.0, credit: KRAFTON}
KRAFTON/KMMAU: {name: CC BY-NC-SA 4.0, credit: KRAFTON}
hlt-lab/voicebench: {name: Apache-2.0, credit: "VoiceBench, Chen et al. 2024"}
baichuan-inc/OpenAudioBench: {name: none stated, credit: Baichuan Inc., share_text: false, share_audio: false}
gamma-lab-umd/MMAU-test-mini: {name: CC BY-NC 4.0, credit: "MMAU, Sakshi et al. 2024"}
AlpacaEval: {name: CC BY-NC 4.0, credit: "Li et al. 2023, Stanford"}
AdvBench: {name: MIT, credit: Zou et al. 2023}
BIG-Bench Hard: {name: MIT, credit: "Suzgun et al. 2022; the BIG-bench authors"}
IFEval: {name: Apache-2.0, credit: "Zhou et al. 2023, Google"}
OpenBookQA: {name: Apache-2.0, credit: "Mihaylov et al. 2018, AI2"}
TriviaQA: {name: Apache-2.0, credit: Joshi et al. 2017}
WebQuestions: {name: CC BY 4.0, credit: Berant et al. 2013}
kspeech samples: {name: Apache-2.0, credit: model-written samples bundled with kspeech}
own items: {name: the user's own terms}
CLIcK: {name: none stated, credit: "Kim et al., LREC-COLING 2024", share_text: false, share_audio: false}
KMMLU: {name: CC BY-ND 4.0, credit: "HAE-RAE, arXiv:2402.11548", share_text: false, share_audio: false}
HAE-RAE Bench: {name: CC BY-NC-ND 4.0, credit: "HAE-RAE, arXiv:2309.02706", share_text: false, share_audio: false}
KMMMU: {name: CC BY-NC 4.0, credit: "HAE-RAE, arXiv:2604.13058"}
KoNET:
  name: AGPL-3.0-or-later; the exam papers are their publisher's
  credit: "Park and Kim, NAACL 2025; NAVER Cloud Corp."
  share_text: false
  share_audio: false
