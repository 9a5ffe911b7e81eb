"""The real coqui-tts, on tiny random weights."""

import string
from functools import partial

import pytest

from kspeech.audio.voices import Delivery, open_synthesizer
from tests.support.voices import hum, with_voice

pytest.importorskip("TTS", reason="needs the xtts extra")


def save_tiny_xtts(folder):
    import torch
    from tokenizers import Tokenizer, models
    from TTS.tts.configs.xtts_config import XttsConfig
    from TTS.tts.models.xtts import Xtts

    tokens = ["[STOP]", "[UNK]", "[SPACE]", "[START]", "[ko]", "[en]", *string.ascii_lowercase, *".,-"]
    tokenizer = Tokenizer(models.BPE({token: place for place, token in enumerate(tokens)}, [], unk_token="[UNK]"))
    tokenizer.add_special_tokens(tokens[:6])
    tokenizer.save(str(folder / "vocab.json"))
    config = XttsConfig()
    config.model_args.update(
        {
            "gpt_layers": 1,
            "gpt_n_model_channels": 32,
            "gpt_n_heads": 2,
            "decoder_input_dim": 32,
            "gpt_max_audio_tokens": 12,
            "gpt_use_perceiver_resampler": True,
            "gpt_number_text_tokens": len(tokens),
            "gpt_start_text_token": 3,
            "gpt_stop_text_token": 0,
        }
    )
    config.save_json(folder / "config.json")
    torch.manual_seed(0)
    torch.save({"model": Xtts(config).state_dict()}, folder / "model.pth")
    preset = {"gpt_cond_latent": torch.randn(1, 32, 32), "speaker_embedding": torch.randn(1, 512, 1)}
    torch.save({"Ana Florence": preset}, folder / "speakers_xtts.pth")


def test_preset_and_cloned_voices_speak_and_a_seed_repeats(tmp_path):
    save_tiny_xtts(tmp_path)
    (reference := tmp_path / "minji.wav").write_bytes(hum(seconds=2).encoded())
    voices = [{"name": "Ana Florence"}, {"name": "minji", "reference": reference}]
    engine = open_synthesizer(with_voice("xtts", str(tmp_path), voices=voices).voice)
    for voice in engine.voices:
        first, again, other = (engine.speak("안녕", "ko", Delivery(voice, seed)) for seed in (0, 0, 1))
        assert first.rate == 24_000 and first.seconds > 0.3
        assert first.samples.tobytes() == again.samples.tobytes() != other.samples.tobytes()

    model = engine._model
    model.inference = partial(model.inference, use_cache=False)
    assert engine.speak("안녕", "ko", Delivery(voice, 0)).samples == pytest.approx(first.samples, abs=1e-5)
