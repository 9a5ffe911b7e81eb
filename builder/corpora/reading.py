"""Recognizing corpora by their files, and reading them."""

import pkgutil
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kspeech.builder.corpora import metadata, parquet
from kspeech.builder.corpora.folder import Folder, in_language_folders
from kspeech.builder.corpora.merging import merged
from kspeech.builder.corpora.subcorpus import Subcorpus
from kspeech.builder.corpora.utterance import Corpus
from kspeech.errors import BadInput
from kspeech.records import LANGUAGE_NAMES, Language
from kspeech.sources.hub import HUB_PREFIX
from kspeech.text.language import language_of


@dataclass(frozen=True)
class Format:
    name: str
    marker: str
    """The end of the path of a file that shows the format, as a regular expression."""
    reader: str
    """A module of this package. Its `read` takes the Folder and the marker, and gives a Subcorpus or None."""
    scattered: bool = False
    """One corpus has many markers, and `read` takes a list of them. Otherwise a marker lies at a corpus's root."""
    multilingual: bool = False
    """A download may have a folder for each language."""


FORMATS = (
    Format("KSS", r"transcript\.v\.[\d.]+\.txt", "kss"),
    Format("metadata.csv", metadata.MARKER, "metadata"),
    Format("Common Voice", r"validated\.tsv", "common_voice", multilingual=True),
    Format("Seoul Corpus", r"s\d\d[mf]\d\d[mf]\d\.TextGrid", "seoul", scattered=True),
    Format("KMSAV", r"\d{6}\.txt", "kmsav", scattered=True),
    Format("Zeroth-Korean", r"\d+_\d+\.trans\.txt", "zeroth", scattered=True),
    Format("LibriSpeech", r"\d+-\d+\.trans\.txt", "librispeech", scattered=True),
    Format("Pansori", r"(?!\d+-\d+\.)\w+-[\w-]+\.trans\.txt", "pansori", scattered=True),
    Format("KsponSpeech", r"[^/]+\.trn|KsponSpeech_\w+\.txt", "kspon", scattered=True),
    Format("FLEURS", r"(?:train|dev|test)\.tsv", "fleurs", scattered=True, multilingual=True),
    Format("AI Hub", r"[^/]+\.json", "ai_hub", scattered=True),
    Format("Kaldi", r"wav\.scp", "kaldi", scattered=True),
    Format("Lhotse", r"[^/]*(?:cuts|supervisions)[^/]*\.jsonl?(?:\.gz)?", "lhotse", scattered=True),
    Format("Parquet", r"[^/]+\.parquet", "parquet", scattered=True, multilingual=True),
)

_ARCHIVE = r"[^/]+\.(?:zip|tar|tgz|tar\.gz|7z|zip\.part\d+)"
_LEAST_SHARE_OF_LANGUAGE = 0.25


def read_corpora(sources: Sequence[str | Path], language: Language) -> Corpus:
    """Index the corpora in these folders, and hub data sets named `hf:owner/name[/config]`. No audio is decoded."""
    return merged(
        [subcorpus for source in dict.fromkeys(map(str, sources)) for subcorpus in _read(source, language)], language
    )


def refuse_output_inside(out: Path, sources: Iterable[str | Path]) -> None:
    for source in (Path(source).expanduser() for source in sources):
        corpus = source.parent if source.is_file() else source
        if (out / "audio").resolve().is_relative_to(corpus.resolve()):
            raise BadInput(f"nothing is written inside a corpus. Choose an output folder outside {corpus}.", out)


def _read(source: str, language: Language) -> list[Subcorpus]:
    if source.startswith(HUB_PREFIX):
        found = [parquet.read_hub(source.removeprefix(HUB_PREFIX), language)]
    else:
        found = _read_path(Path(source).expanduser(), language)
    if not any(subcorpus.utterances for subcorpus in found):
        skipped = [entry for subcorpus in found for entry in subcorpus.skipped]
        example = "".join(f"; {len(skipped)} were left out, such as {name}: {why}" for name, why in skipped[:1])
        raise BadInput(f"{found[0].licence.source} has no usable utterance{example}.", source)
    subcorpora = [subcorpus for subcorpus in found if _keep_language(subcorpus, language)]
    if not any(subcorpus.utterances for subcorpus in subcorpora):
        raise BadInput(
            f"the text of this corpus is not {LANGUAGE_NAMES[language]}. "
            "Name Korean corpora with --corpus and English ones with --english-corpus.",
            source,
        )
    if len(subcorpora) < len(found):
        subcorpora[0].notes.append(
            f"Corpora passed over as not {LANGUAGE_NAMES[language]}: {len(found) - len(subcorpora)}."
        )
    return subcorpora


def _read_path(path: Path, language: Language) -> list[Subcorpus]:
    if not path.exists():
        raise BadInput(f"there is no such folder. A hub data set is named {HUB_PREFIX}owner/name.", path)
    folder = Folder((path if path.is_dir() else path.parent).resolve())
    subcorpora = list(_recognized(folder, None if path.is_dir() else path.name, language))
    if not subcorpora:
        packed = " Unpack its archives first." if folder.documents(_ARCHIVE) else ""
        tables = " A Parquet file needs the columns `audio` and `text`." if folder.documents(r".+\.parquet") else ""
        raise BadInput(
            f"no Korean or English corpus was recognized here.{packed}{tables} "
            "The simplest is audio beside a metadata.csv "
            f"with `file_name` and `text`. Known formats: {', '.join(each.name for each in FORMATS)}.",
            path,
        )
    return subcorpora


def _recognized(folder: Folder, only: str | None, language: Language) -> Iterator[Subcorpus]:
    """Every corpus in the folder. A corpus with a root owns all that lies below it."""
    markers = {each: [name for name in folder.documents(each.marker) if only in (None, name)] for each in FORMATS}
    markers |= {each: in_language_folders(markers[each], language) for each in FORMATS if each.multilingual}
    rooted = [(name, each) for each in FORMATS if not each.scattered for name in markers[each]]
    roots: tuple[str, ...] = ()
    for name, each in sorted(rooted, key=lambda entry: entry[0].count("/")):
        if not name.startswith(roots):
            roots += (posixpath.join(posixpath.dirname(name), ""),)
            yield from _read_format(each, folder, name)
    for each in FORMATS:
        if each.scattered and (names := [name for name in markers[each] if not name.startswith(roots)]):
            yield from _read_format(each, folder, names)


def _read_format(kind: Format, folder: Folder, markers: str | list[str]) -> list[Subcorpus]:
    subcorpus = pkgutil.resolve_name(f"{__package__}.{kind.reader}:read")(folder, markers)
    return [subcorpus] if subcorpus else []


def _keep_language(subcorpus: Subcorpus, language: Language) -> bool:
    """Leave out stray rows of another language. False when the corpus as a whole is in another."""
    fits = [_is_in(each.text, language) for each in subcorpus.utterances]
    if sum(map(bool, fits)) < _LEAST_SHARE_OF_LANGUAGE * sum(fit is not None for fit in fits):
        return False
    for each, fit in zip(subcorpus.utterances, fits, strict=True):
        if fit is False:
            subcorpus.skip(each.id, f"its text is not {LANGUAGE_NAMES[language]}")
    subcorpus.utterances = [each for each, fit in zip(subcorpus.utterances, fits, strict=True) if fit is not False]
    return True


def _is_in(text: str, language: Language) -> bool | None:
    """None when there are no letters to tell by."""
    guess = language_of(text)
    return guess == language if guess or any(map(str.isalpha, text)) else None
