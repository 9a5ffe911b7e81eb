"""The data set card: what the bench holds, what was rejected, who reviewed it, and under which terms."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import yaml

from kspeech.bench import Manifest
from kspeech.builder.export.sharing import HAND_MADE, ExportRow
from kspeech.files.markdown import markdown_table, markdown_text
from kspeech.records import LANGUAGE_NAMES, LANGUAGES, REDESIGNED, Item, Record
from kspeech.sources.exports import CARD_MARK

_HUB_LICENCES = {"apache-2.0", "mit", "cc0-1.0", "cc-by-4.0", "cc-by-sa-4.0", "cc-by-nc-4.0", "cc-by-nc-sa-4.0"}
_REVIEW_KINDS = {
    "individual": "Approved by a person, one by one",
    "bulk": "Approved in bulk, not looked at one by one",
    "none": "Not reviewed by any person",
}


def card(name: str, manifest: Manifest, configs: Mapping[str, Sequence[ExportRow]], data_folder: str) -> str:
    rows = [row for members in configs.values() for row in members]
    items = [row.item for row in rows]
    sections = {
        "Items": _counts(configs),
        "Rejections": _rejections(manifest),
        "Review": _review(manifest, items),
        "Voices": _voices(items),
        "Licences": _licences(manifest, rows),
        "Names and extra fields": "\n\n".join(map(markdown_text, disclosures(rows))),
        "Notes": "\n".join(f"- {markdown_text(note)}" for note in manifest.notes),
        "How it was made": _making(manifest),
        "Loading": _loading(next(iter(configs))),
    }
    head = f"---\n{_metadata(name, manifest, configs, data_folder)}---\n{CARD_MARK}\n\n# {markdown_text(name)}"
    return "\n\n".join([head, *(f"## {title}\n\n{text}" for title, text in sections.items() if text)]) + "\n"


def disclosures(rows: Sequence[ExportRow]) -> list[str]:
    """What whoever publishes an export should know of it."""
    lines = []
    if hidden := sum(row.pseudonymous for row in rows):
        lines.append(f"The sources and speakers of {hidden} items are pseudonyms: they are not known to be public.")
    if extra := sorted({name for row in rows if row.withheld != "content" for name in _extra_fields(row.item)}):
        lines.append(f"Extra fields that go out with the items: {', '.join(extra)}.")
    return lines


def _extra_fields(record: Record) -> Iterator[str]:
    yield from record.model_extra or ()
    for name, value in record:
        if isinstance(value, Record):
            yield from (f"{name}.{inner}" for inner in _extra_fields(value))
    if isinstance(record, Item):
        yield from (f"groups.{name}" for name in record.groups)


def _metadata(name: str, manifest: Manifest, configs: Mapping[str, Sequence[ExportRow]], data_folder: str) -> str:
    licences = {licence.name.lower().replace(" ", "-") for licence in manifest.licences} or {"unknown"}
    only = licences.pop() if len(licences) == 1 else "other"
    metadata = {
        "pretty_name": name,
        "language": sorted({row.item.language for rows in configs.values() for row in rows}),
        "license": only if only in {*_HUB_LICENCES, "unknown"} else "other",
        "configs": [
            {"config_name": config, "data_files": [{"split": "test", "path": f"{data_folder}/{config}/test-*"}]}
            for config in configs
        ],
    }
    return yaml.safe_dump(metadata, allow_unicode=True, sort_keys=False)


def _counts(configs: Mapping[str, Sequence[ExportRow]]) -> str:
    table = []
    for name, rows in configs.items():
        items = [row.item for row in rows]
        languages = Counter(item.language for item in items)
        twins = sum(count == 2 for count in Counter(item.pair for item in items if item.pair).values())
        redesigned = sum(REDESIGNED in item.tags for item in items)
        table.append([name, items[0].family, *(languages[code] for code in LANGUAGES), twins, redesigned])
    return markdown_table(["Config", "Family", *LANGUAGE_NAMES.values(), "Twin pairs", "Redesigned"], table)


def _rejections(manifest: Manifest) -> str:
    stages = Counter(entry.stage for entry in manifest.left_out)
    text = markdown_table(["Stage", "Left out"], stages.most_common()) if stages else "None is recorded."
    retries = [f"{count} in {LANGUAGE_NAMES[language]}" for language, count in manifest.retries.items()]
    return f"{text}\n\nExtra takes after a failed check: {', '.join(retries)}." if retries else text


def _review(manifest: Manifest, items: Sequence[Item]) -> str:
    kinds: Counter[str] = Counter(item.provenance.review for item in items if item.provenance)
    written = sum(bool(item.provenance and item.provenance.model_written) for item in items)
    if not kinds:
        return "No item is recorded as model-written, so none went through review."
    skipped = " It was built with `--review none`." if manifest.review == "none" else ""
    table = [[wording, kinds[kind], f"{kinds[kind] / kinds.total():.0%}"] for kind, wording in _REVIEW_KINDS.items()]
    return f"{written} of {len(items)} items are model-written.{skipped}\n\n" + markdown_table(
        ["Review", "Items", "Share"], table
    )


def _voices(items: Sequence[Item]) -> str:
    voices = Counter(
        (
            LANGUAGE_NAMES[item.language],
            *((made.engine, made.voice, made.licence) if made else ("none", "recordings of people", "the source's")),
            "yes" if made and made.accented else "no",
        )
        for item, made in ((item, item.rendering) for item in items if item.audio)
    )
    table = [[*voice, count] for voice, count in sorted(voices.items())]
    return markdown_table(["Language", "Engine", "Voice", "Licence", "Foreign accent", "Clips"], table) if table else ""


def _licences(manifest: Manifest, rows: Sequence[ExportRow]) -> str:
    if not manifest.licences:
        return "The bench records no licence. State the terms of its text and audio before you publish it."
    table = [[licence.source, licence.name, licence.credit] for licence in manifest.licences]
    parts = [markdown_table(["Source", "Licence", "Credit"], table)]
    parts += (markdown_text(f"{each.source}: {each.restrictions}") for each in manifest.licences if each.restrictions)
    withheld = Counter(row.withheld for row in rows)
    if withheld["audio"]:
        parts.append(
            f"The audio of {withheld['audio']} items may not be shared, or its terms are unknown. Their `withheld` is "
            "`audio`, and `sources` names the recordings in the order heard."
        )
    if withheld["content"]:
        parts.append(
            f"The content of {withheld['content']} items may not be shared in this form. Their `withheld` is "
            "`content`, and only their ids are here."
        )
    if withheld["audio"] or withheld["content"]:
        parts.append("To get them, build the bench from your own copy of the source, with the recipe and seed below.")
    return "\n\n".join(parts)


def _making(manifest: Manifest) -> str:
    facts = {
        "kspeech": manifest.kspeech_version,
        "Recipe": manifest.recipe,
        "Seed": None if manifest.recipe == HAND_MADE else manifest.seed,
        "Limit per task": manifest.options.get("limit"),
        "Profile": manifest.profile,
        **{f"Model: {role}": name for role, name in manifest.models.items()},
        **{f"Rulebook: {name}": version for name, version in manifest.rulebooks.items()},
        **{f"Revision: {name}": commit for name, commit in manifest.revisions.items()},
        "Content hash": manifest.content_hash,
    }
    return markdown_table(["Setting", "Value"], [fact for fact in facts.items() if fact[1] is not None])


def _loading(config: str) -> str:
    return (
        "```python\n"
        "from datasets import Audio, load_dataset\n\n"
        f'items = load_dataset("PATH_OR_HUB_ID", "{config}", split="test")\n'
        'items = items.cast_column("audio", Audio(decode=False))  # bytes, with no need for torchcodec\n'
        "```\n\n"
        "`pair` joins a Korean item to its English twin. `constraints` and `details` hold JSON."
    )
