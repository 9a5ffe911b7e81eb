"""Speech corpora, read from the folders in which they are downloaded."""

from kspeech.builder.corpora.reading import read_corpora, refuse_output_inside
from kspeech.builder.corpora.utterance import Corpus, Utterance

__all__ = ["Corpus", "Utterance", "read_corpora", "refuse_output_inside"]
