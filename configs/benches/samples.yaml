title: Model-written twins for every scorer, which show the workflow and rank nothing
source: kspeech samples
licence: Apache-2.0
credit: Model-written for kspeech.
steps: [speak, check]
tasks:
  - data: ../samples/twins.yaml
    reader: kspeech.sources.readers.samples:read
    sources: []
    provenance: {drafted_by: "a model, for the bundled samples"}
