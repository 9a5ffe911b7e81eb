extends: published-kopenaudiobench
title: New twins in the manner of KOpenAudioBench, drafted from English items
size: {}
loader: kspeech.sources.readers.questions:english_sources
steps: [draft, review, speak, check]
build_options: [source]
