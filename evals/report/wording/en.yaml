language: {en: English, ko: Korean}
family: {}
basis: {twins: twins, same-task: same task, different-tests: different tests}
scope: {all: overall, spoken-qa: spoken QA, audio-understanding: audio understanding, one-language: one language only}
by: {gender: speaker's gender, age: speaker's age, accent: speaker's accent}
trait: {}
measure:
  prompt_tokens: prompt tokens, mean
  reply_tokens: reply tokens, mean
  prompt_characters_per_token: characters per prompt token
  reply_characters_per_token: characters per reply token
  seconds: seconds per reply, mean

section:
  title: English–Korean gap
  title_scores: Evaluation report
  comparison: Models compared
  gaps: The gap
  scores: Scores
  caveats: Caveats
  inputs: Text and speech
  items: By kind of item
  rotations: Option order
  replies: The replies
  scales: Official scales
  browser: Items
  suspects: Suspect twins

title:
  gaps: Gap by family and task
  scores: Score by family and task
  transcription: Transcription error rates
  splits: Where the gap comes from
  speech_drop: From text to speech
  silence: The score that needs no listening
  robustness: Added noise and changed speed
  rotations: Accuracy under rotated options
  breakdowns: Scores by speaker, group and tag
  korean_specific: Korean-specific items against the others
  points: Points earned
  difficulty: The model's errors against people's
  rates: Replies that went wrong, in percent
  error_kinds: Kinds of error, model-labelled
  politeness: Speech level of Korean replies
  costs: Tokens and time in each language
  official: Official scores
  judge_agreement: The judge against people
  leaderboard: Leaderboard on common items
  ranking_changes: Does the ranking change?
  tests: Paired tests
  by_family: Runs by family, on common items
  dumbbell: English and Korean by family
  heat_map: Gap by model and family
  heat_map_scores: Score by model and family
  suspect_gaps: The gap with and without suspect twins
  suspects: Twins that models get right in one language only

note:
  gaps: >-
    Points, with 95% intervals. The gap is English minus Korean, in bold where its interval leaves 0 out. A family is
    the unweighted mean of its tasks. Complete replies were parsed, and neither cut off nor looping. Best constant: the score of always
    giving one letter or one option, chosen for each task. Two figures in a cell are English / Korean. Items needed: per language, to
    resolve a gap of this size four times in five. * Partial: under 90% of a task's items count. † Not in the family's mean.
  scores: >-
    Points, with 95% intervals. A family is the unweighted mean of its tasks. Best constant: the score of always giving
    one letter or one option, chosen for each task. * Partial: under 90% of a task's items count. † Not in the family's mean.
  transcription: >-
    Character and word error rates in percent; lower is better. There is no gap, since Korean and English characters
    are not alike. * Partial: under 90% of a task's items count.
  splits: >-
    On the items answered both as audio and as text. The text part is language and knowledge; the speech part is
    hearing, and the voice itself. The two add up to the gap in speech.
  speech_drop: The same items, read and heard.
  silence: The same items, with silence in place of the clip. What is left comes from the prompt and from guessing.
  robustness: The same items with the clip changed. noise10 is noise 10 dB below the speech; speed1.25 is 25% faster.
  rotations: >-
    Choice items, asked again with their options rotated. Picks: the percent of parsed replies on each letter. Position
    bias: the percent of picks that would have to move to match where the right options stood. * Not every order was asked.
  breakdowns: >-
    The mean over all of a family's items with that value, twins or not. Groups differ in their questions too, so a
    difference is not the trait's doing alone.
  korean_specific: Korean items only. The gap is the others minus the tagged items.
  points: Possible points are those of the items that were answered.
  difficulty: Error rates in percent, on the items whose human error rate is known.
  rates: Of all items asked. An unparsed reply scores 0. A failed, skipped or unjudged item has no score.
  error_kinds: Percent of the wrong replies that the judge labelled. The labels are a model's, and nobody has checked them.
  politeness: Percent of the Korean replies that have a sentence ending. Falls means that a reply grows less polite as it goes on.
  costs: >-
    On twins; without them, only characters per token, over each language's own items. Tokens are the model's own, and a
    prompt's include the chat template and any clip. Time depends on batching and load.
  official: Each benchmark's own scales and averaging, over all of its items. They are not the scale of the gap.
  judge_agreement: Verdicts on a sample that people also judged. κ is Cohen's.
  leaderboard: >-
    Unweighted means of families, on the items that every run answered. Overall is over the families in both languages,
    where there are any, and the gap is over those that have one.
  by_family: The gap, then English / Korean. Bold where the gap's 95% interval leaves 0 out. A family in one language has its score and interval.
  ranking_changes: Best first. τ is Kendall's. A swap is significant when both of its paired tests are.
  tests: >-
    Differences between runs on the same items. Holm's correction covers all tests of one input; bold is a corrected p
    under 0.05. The intervals are not corrected.
  suspect_gaps: >-
    A twin is suspect when at least 80% of the models are right in one language and wrong in the other, in either
    direction. Choosing twins by their outcomes also removes real gaps, so the whole set stays the result until a
    reviewer rejects a pair. The command kspeech suspects sends them to review.
  suspects: Among the twins that every run answered. A model counts once, by its first run.

column:
  run: Run
  input: Input
  name: Family and task
  family: Family
  task: Task
  language: Language
  en: English
  ko: Korean
  gap: Gap
  complete_gap: Gap, complete replies
  chance: Chance
  constant: Best constant
  items: Items
  coverage: Coverage
  items_needed: Items needed
  basis: Basis
  cer_en: CER, English
  cer_ko: CER, Korean
  wer_en: WER, English
  wer_ko: WER, Korean
  total: Gap in speech
  text: Text part
  speech: Speech part
  as_text: As text
  as_speech: As speech
  in_silence: In silence
  unchanged: Unchanged
  changed: Changed
  drop: Drop
  orders: Orders
  original: Original order
  mean: Mean of orders
  every_order: Right in every order
  picked: Picks
  bias: Position bias
  by: Label
  value: Value
  other: Other items
  tagged: Korean-specific
  earned: Earned
  possible: Possible
  band: Human error rate
  human: People's errors
  model_errors: Model's errors
  unparsed: Unparsed
  cut_off: Cut off
  failed: Failed
  wrong_language: Wrong language
  skipped: Skipped
  unjudged: Unjudged
  truncated: Clip cut
  looped: Looping
  filtered: Content filter
  read_by_judge: Read by the judge
  replies: Replies
  error_misheard: Misheard
  error_local-convention: Local convention
  error_knowledge: Knowledge
  error_rule-induction: Rule induction
  error_unfinished: Unfinished
  error_other: Other
  hapsyo: Formal (하십시오체)
  haeyo: Polite (해요체)
  hae: Casual (해체)
  plain: Plain
  falls: Falls
  measure: Measure
  ratio: Korean / English
  n_pairs: Twins
  benchmark: Benchmark and task
  score: Score
  scale: Scale
  remark: Remark
  judge: Judge
  scorer: Scorer
  agreement: Agreement, %
  kappa: κ
  scope: Scope
  rank_en: Rank, English
  rank_ko: Rank, Korean
  better: Higher
  worse: Lower
  difference: Difference
  p: p
  p_holm: p, corrected
  between: Rankings
  first: First ranking
  second: Second ranking
  tau: τ
  swaps: Swapped pairs
  significant_swaps: Significant
  text_gap: Gap as text
  without: Without suspects
  wrong_in_ko: Wrong in Korean
  wrong_in_en: Wrong in English
  wrong_in: Wrong in
  en_id: English item
  ko_id: Korean item
  agreeing: Models

short:
  en: English
  ko: Korean
  gap: Gap
  score: Score
  interval: 95% interval
  chance: Chance
  constant: Constant
  items: Items
  coverage: Coverage
  rank: Rank en / ko
  before: Before
  after: After
  drop: Drop
  unparsed: Unparsed
  cut_off: Cut off
  failed: Failed
  wrong_language: Wrong language
  cer_en: CER en
  cer_ko: CER ko
  wer_en: WER en
  wer_ko: WER ko
  without: Without
  suspects: Wrong in en / ko

phrase:
  count_en: "{count} English"
  count_ko: "{count} Korean"
  and: " and "
  things: ""
  people: ""
  hollow: "Hollow: the interval holds 0"
  partial_key: "* Partial"
  twins: "twins: {ko}"
  same-task: same task, {en} English and {ko} Korean items
  different-tests: "different tests, no gap: {en} English and {ko} Korean items"
  only: "{language} only"
  constant: best constant {score}
  cut_off: "cut off at their budget: {en} English and {ko} Korean replies"
  complete: "parsed, complete replies ({en} and {ko}): gap {gap}"
  needed: not resolved; a gap this size needs about {items} items per language
  legend: Gap is English minus Korean, in points. Coverage is English/Korean.
  partial: "Partial: under 90% of a task's items count."
  apart: Not in the family's mean.
  between_languages: English, then Korean
  between_kinds: spoken QA, then audio understanding, in {language}
  ranking_holds: "Ranking by {between}: the same"
  ranking_changes: "Ranking by {between}: changes; pairs swapped: {swaps}, significantly: {significant}"
  official: "Official overall, {benchmark} ({input}): {score}"
  rotation: "{family}, {language} ({input}): {score}% right in every order asked; position bias {bias}"
  errors: "Kinds of error, model-labelled ({input}, {language}): {kinds}"
  politeness: "Speech level ({input}): {levels}; it falls within {falls}% of replies"
  difficulty: "The model's errors against people's error rates ({input}): r = {r}"
  specific: "{family} ({input}): other items minus Korean-specific ones, {gap}"
  kappa: "Judge against people, {scorer}: κ = {kappa} on {items} items"
  written: "Full report: {path}"
  summary: "{benches} · {items} items"
  made: Made by kspeech {version}. Intervals are 95%, and allow for items that share a speaker or a source clip.
  score_axis: Score, with 95% interval
  gap_axis: Gap (English − Korean)
  points_axis: Points, with 95% interval
  heat_map: "On common items: the gap, above English / Korean; bold where its interval leaves 0 out. Grey: scores only."
  heat_map_scores: Common items only.
  as_people: as hard as for people
  correlation: r = {r} over {items} items
  accented: >-
    Heard in an accented voice. The voice has a share in this figure, so it cannot be put down to the model, whatever
    its interval. Asking the same items as text gives a gap with no voice in it.
  accented_key: An accented voice has a share.
  hollow_accented: "Hollow: the interval holds 0, or {mark} an accented voice has a share"

caveat:
  flat_replies: >-
    The {language} replies do not vary with the audio. Check that the model receives it before you read these scores.
  cascade: >-
    A cascade reads a transcript and cannot hear speaker traits, such as gender, age or the number of speakers. Its
    scores on those are guesses from the words.
  shared_recognizer: >-
    The model's recognizer ({recognizer}) is the one that checked {items} of these clips. Clips were kept because it
    heard them well, which flatters the model.
  failed: "Items that failed and have no score ({input}): {counts}. Most often: {reason}."
  skipped: "Items that were skipped and have no score ({input}): {counts}. Most often: {reason}."
  unjudged: "Replies that are unjudged ({input}): {counts}. `kspeech score --judge NAME` finishes them."
  truncated: "Clips that were truncated, so that the model heard only their start ({input}): {counts}."
  cut_off: "Replies that reached their budget and are scored as they stand ({input}): {counts}."
  looped: "Replies that repeated themselves until they were stopped ({input}): {counts}. They are scored as they stand."
  filtered: >-
    Replies that the server's content filter stopped ({input}): {counts}. They are refusals in safety tasks, and have no
    score elsewhere.
  sampled: "Replies that were sampled, because the server refuses temperature 0 ({input}): {counts}. They may vary."
  blank: >-
    Blank replies, which score 0 ({input}): {counts}. If their calls failed, give the cause in a `failed` column and
    score again.
  served_as: "The server answered with several models: {models}. `--fresh` asks everything again."
  scorers_differ: "These runs were scored by different versions of `{scorer}`. `kspeech score` scores one again."
  limited: This is a sample of {asked} of {total} items (at most {limit} per task and language, seed {seed}).
  sample: "{bench} was built from the bundled samples, which show the workflow and rank nothing."
  no_subset: >-
    The {tag} subset of {bench} is unavailable: no item asked has that label. Supply your labels when you build it.
  note: "{bench}: {note}"
  synthetic: "Clips of synthetic speech: {counts}. A model may hear them better or worse than people's."
  accented: "Clips in a voice that is not native to the language: {counts}. The accent is part of the score."
  voice_share: >-
    The voice's share, bundled figure: against people reading the same sentences, {engine} adds {added_ko:+.1f} points of
    character error rate in Korean and {added_en:+.1f} in English ({recognizer}). The difference, {value:+.1f}
    [{low:.1f}, {high:.1f}], is in points of error rate, not of these scores. `kspeech voice-share` measures it on your
    own recordings.
  own_voice_share: >-
    The voice's share, measured on your own recordings ({corpus}; {sentences_ko} Korean and {sentences_en} English
    sentences): {engine} adds {added_ko:+.1f} points of character error rate in Korean and {added_en:+.1f} in English
    ({recognizer}). The difference, {value:+.1f} [{low:.1f}, {high:.1f}], is in points of error rate, not of these scores.
  tuned_voice: >-
    The Korean of {engine} was tuned against {listener}, and {listener} also checks its clips and measures its share. No
    other listener has confirmed it, so the share may be larger for other models.
  failed_check: "Clips that did not pass the check against their text: {counts}."
  unreviewed: "Unreviewed items that a model wrote: {counts}."
  bulk_approved: "Items approved in bulk, not read one by one: {counts}."
  voices_differ: "Twins whose voices differ between the languages: {items}. Their gap includes that difference."
  without_twin: "Items left out of a task of twins because they have none, or were redesigned: {items}."
  repeated: "Items that are in two benches and count once: {items}."
  many_values: The {family} family is not broken down by {label}, which has over {limit} values.
  few_speakers: >-
    The {family} family has few speakers: {counts}. More speakers will narrow its interval better than more items.
  few_in_class: "In {language} {task}, some classes rest on few speakers ({classes}). Their scores say little about others."
  no_audio: "Items that have no clip, and so were read even with input audio: {counts}."
  one_speaker: >-
    One speaker or source is in every {language} item of {task}. How much that matters cannot be measured, so the
    interval assumes a correlation of {correlation} among those items.
  nothing_common: The runs have no answered item in common under one input, so they are not ranked.
  content_differs: "Items not compared across runs ({input}), because their text or clip differs under one id: {items}."
  judges_differ: "Items not compared across runs ({input}), because different judges scored them: {items}."
  rejected_twins: >-
    Items left out because reviewers rejected their pair as suspect: {items}. Official scores still include them.

page:
  show: Show
  all_tasks: all tasks
  search: Search questions and replies
  lost: right in English, wrong in Korean
  won: wrong in English, right in Korean
  both_wrong: wrong in both
  both_right: right in both
  wrong: any wrong reply
  speech_lost: right as text, wrong as speech
  unparsed: unparsed
  cut_off: cut off
  wrong_language: wrong language
  level_falls: politeness falls
  speech_level: Speech level
  unscored: failed, skipped or unjudged
  all: all items
  count: "{from}–{to} of {total}"
  none: No item fits these filters.
  previous: Previous
  next: Next
  answer: Answer
  reply: Reply
  read_as: Read as
  heard: Heard
  verdict: Judge
  error_kind: Kind of error, model-labelled
  no_audio: The clip is not at {path}.
  browser_note: A rating of 4 or 5 counts as right here, and a transcript only without errors. Clips play as they are in the bench, without noise or change of speed.
  mark_r: right
  mark_w: wrong
  mark_u: unparsed
  mark_f: failed
  mark_s: skipped
  mark_j: unjudged
  model: Model
  inputs: Inputs
  settings: Settings
  files: Tables and figures
  svg: Save as SVG
