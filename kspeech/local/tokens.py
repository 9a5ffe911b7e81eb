"""The special tokens of a transformers tokenizer."""

from typing import Any

from kspeech.local.weights import Weights
from kspeech.tables import read_json

_ZERO_WIDTH_SPACE = "\u200b"


def as_plain_text(text: str, tokenizer: Any) -> str:
    """Text that happens to spell a special token must not end the turn or stand for a clip."""
    for token in tokenizer.added_tokens_decoder.values():
        if token.special and token.content in text:
            text = text.replace(token.content, token.content[0] + _ZERO_WIDTH_SPACE + token.content[1:])
    return text


def end_tokens(weights: Weights, tokenizer: Any) -> frozenset[int]:
    """Every token that ends a reply. Some checkpoints name them only in the tokenizer, others only in the config."""
    path = weights.folder / "generation_config.json"
    named = read_json(path).get("eos_token_id") if path.exists() else None
    tokens = [*(named if isinstance(named, list) else [named]), tokenizer.eos_token_id]
    return frozenset(token for token in tokens if token is not None)
