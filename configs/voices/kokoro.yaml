# The embedded voice. `kokoro.npz` beside this file holds the vectors; scripts/tune_voices.py makes them from this file.
# They derive from the voices of Kokoro-82M by hexgrad (Apache-2.0), as published in the npm package kokoro-js 1.2.1.
revision: 1939ad2a8e416c0acfeecc08a694d14ef25f2231

voices:
  - {name: hana, gender: female, pitch: 205, accent: us, native: [en]}
  - {name: mira, gender: female, pitch: 185, accent: us, native: [en]}
  - {name: jun, gender: male, pitch: 135, accent: us, native: [en]}
  - {name: theo, gender: male, pitch: 115, accent: us, native: [en]}

# A voice has one timbre in both languages. Korean timing and loudness come from a Japanese voice that does not
# swallow its endings; the pitch is set apart from it.
blends:
  hana: {timbre: {af_heart: 1}, prosody: {en: {af_heart: 1}, ko: {jf_alpha: 1}}}
  mira: {timbre: {af_bella: 1}, prosody: {en: {af_bella: 1}, ko: {jf_alpha: 1}}}
  jun: {timbre: {am_fenrir: 1}, prosody: {en: {am_fenrir: 1}, ko: {jf_alpha: 1}}}
  theo: {timbre: {am_michael: 1}, prosody: {en: {am_michael: 1}, ko: {jf_alpha: 1}}}

# Relative to the usual rate of each language.
rate: 0.95

# Korean sounds in the symbols of Kokoro's Japanese and Chinese.
phonemes: {
  # Lax consonants are voiceless at the start of a phrase (^) and voiced inside it.
  ^ㄱ: k, ^ㄷ: t, ^ㅂ: p, ^ㅈ: ʨ, ^ㅎ: h,
  ㄱ: ɡ, ㄷ: d, ㅂ: b, ㅈ: ʥ, ㅎ: h,
  ㅋ: kʰ, ㅌ: tʰ, ㅍ: pʰ, ㅊ: ʨʰ,
  # Tense consonants close for longer after a vowel (ㅏ).
  ㄲ: k, ㄸ: t, ㅃ: p, ㅉ: ʨ,
  ㅏㄲ: ʔk, ㅏㄸ: ʔt, ㅏㅃ: ʔp, ㅏㅉ: ʔʨ,
  ㅅ: s, ㅆ: ss, ㅅㅣ: ɕ, ㅆㅣ: ɕɕ,
  ㄴ: "n", ㅁ: m, ㄹ: ɾ, ㄹㄹ: l,
  "y": j, w: w, ㅡy: ɯ,
  ㅏ: a, ㅓ: ɔ, ㅗ: o, ㅜ: u, ㅡ: ɯ, ㅣ: i, ㅔ: e,
  -ㄱ: k, -ㄷ: t, -ㅂ: p, -ㄴ: "n", -ㅁ: m, -ㅇ: ŋ, -ㄹ: l,
  gap: " ", ",": ", ", ".": ". ", "?": "? ", "!": "! ",
}

intonation:
  low_start: [-2, 0.5]
  high_start: [3, 3.5]
  dip: -1
  ends: {gap: 1.5, ",": 2, ".": -4.5, "!": -2.5, "?": 6}
  decline: 2.5
  own_share: 0.2
