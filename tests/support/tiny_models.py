"""Real transformers classes on tiny random weights, saved the way that the published checkpoints are."""

import base64
import json

import numpy as np
import safetensors.torch
import tokenizers
import torch
import transformers as tf

from kspeech.audio.sound import Sound

CHAT = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.content is string %}{{ message.content }}{% else %}{% for part in message.content %}"
    "{% if part.type == 'audio' %}AUDIO{% elif part.type == 'image' %}IMAGE{% else %}{{ part.text }}{% endif %}"
    "{% endfor %}{% endif %}<|im_end|>\n{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
QWEN_TOKENS = {
    "audio_token": "<|AUDIO|>",
    "audio_bos_token": "<|audio_bos|>",
    "audio_eos_token": "<|audio_eos|>",
    "image_token": "<|IMAGE|>",
    "video_token": "<|VIDEO|>",
    "vision_bos_token": "<|vision_bos|>",
    "vision_eos_token": "<|vision_eos|>",
}
TEXT = {
    "vocab_size": 288,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "max_position_embeddings": 2048,
}
EARS = {"d_model": 16, "encoder_layers": 1, "encoder_attention_heads": 2, "encoder_ffn_dim": 16, "num_mel_bins": 128}
WHISPER_EARS = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
EYES = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 32}


def tone(seconds, pitch=220, rate=16_000):
    time = np.arange(round(seconds * rate)) / rate
    return Sound((0.3 * np.sin(2 * np.pi * pitch * time * (1 + time / 7))).astype(np.float32), rate)


def byte_tokenizer(*, as_text=False, **named):
    """One token a byte. Random bytes are rarely UTF-8, so by default each decodes to a character of its own."""
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    core = tokenizers.Tokenizer(tokenizers.models.BPE({char: at for at, char in enumerate(alphabet)}, []))
    core.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = tokenizers.decoders.ByteLevel() if as_text else tokenizers.decoders.Fuse()
    core.add_special_tokens(["<|im_start|>", "<|im_end|>", "<|endoftext|>", *named.values()])
    return tf.TokenizersBackend(
        tokenizer_object=core, eos_token="<|im_end|>", pad_token="<|endoftext|>", extra_special_tokens=named
    )


def randomized(model, gain=3.0):
    """Weights large enough for every input to matter, and a checkpoint that asks for sampling, as many do."""
    generator = torch.Generator().manual_seed(0)
    for name, weight in model.named_parameters():
        if weight.ndim > 1:
            weight.data = torch.randn(weight.shape, generator=generator) * gain / weight.shape[-1] ** 0.5
        elif name.endswith("bias"):
            weight.data = torch.randn(weight.shape, generator=generator) * 0.1
    model.generation_config = tf.GenerationConfig(do_sample=True, temperature=2.0, repetition_penalty=1.5)
    return model.eval()


def text_model(folder, model_type, **settings):
    tokenizer = byte_tokenizer(as_text=True)
    tokenizer.chat_template = settings.pop("chat_template", CHAT)
    tokenizer.save_pretrained(folder)
    config = tf.AutoConfig.for_model(model_type, **TEXT | {"hidden_size": 128, "intermediate_size": 256} | settings)
    model = randomized(tf.AutoModelForCausalLM.from_config(config), gain=1.5)
    model.to(torch.bfloat16).save_pretrained(folder)
    return folder


def qwen2_audio(folder):
    tokenizer = byte_tokenizer(**QWEN_TOKENS)
    tf.Qwen2AudioProcessor(tf.WhisperFeatureExtractor(feature_size=128), tokenizer).save_pretrained(folder)
    config = tf.Qwen2AudioConfig(
        audio_config=EARS, text_config={"model_type": "qwen2", **TEXT}, audio_token_index=tokenizer.audio_token_id
    )
    randomized(tf.Qwen2AudioForConditionalGeneration(config)).save_pretrained(folder)


def audio_flamingo(folder):
    tokenizer = byte_tokenizer(audio_token="<sound>")
    features, template = tf.WhisperFeatureExtractor(feature_size=128), CHAT.replace("AUDIO", "<sound>")
    tf.AudioFlamingo3Processor(features, tokenizer, template).save_pretrained(folder)
    config = tf.AudioFlamingo3Config(
        audio_config=WHISPER_EARS, text_config={"model_type": "qwen2", **TEXT}, audio_token_id=tokenizer.audio_token_id
    )
    randomized(tf.AudioFlamingo3ForConditionalGeneration(config)).save_pretrained(folder)


def qwen25_omni(folder):
    text = TEXT | {"rope_parameters": {"rope_type": "default", "mrope_section": [2, 3, 3]}}
    eyes = EYES | {"fullatt_block_indexes": [0]}
    _omni(folder, "Qwen2_5Omni", "qwen2_5_omni", "index", text, eyes, EARS | {"output_dim": 32}, 14, chunk_length=300)


def qwen3_omni(folder):
    text = TEXT | {"rope_parameters": {"rope_type": "default", "mrope_section": [4, 2, 2]}}
    text |= {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
    eyes = EYES | {"deepstack_visual_indexes": [0], "num_position_embeddings": 16}
    ears = EARS | {"output_dim": 32, "downsample_hidden_size": 4}
    _omni(folder, "Qwen3OmniMoe", "qwen3_omni_moe", "id", text, eyes, ears, 16, chunk_length=30)


def _omni(folder, prefix, model_type, suffix, text, eyes, ears, patch_size, chunk_length):
    """The published checkpoint holds a speech decoder too, with the Thinker under `thinker.`."""
    tokenizer = byte_tokenizer(**QWEN_TOKENS)
    tokenizer.save_pretrained(folder)
    template = CHAT.replace("AUDIO", "<|audio_bos|><|AUDIO|><|audio_eos|>")
    template = template.replace("IMAGE", "<|vision_bos|><|IMAGE|><|vision_eos|>")
    (folder / "chat_template.json").write_text(json.dumps({"chat_template": template}))
    preprocessing = tf.WhisperFeatureExtractor(feature_size=128, chunk_length=chunk_length).to_dict()
    preprocessing |= {"image_processor_type": "Qwen2VLImageProcessor", "patch_size": patch_size}
    (folder / "preprocessor_config.json").write_text(json.dumps(preprocessing))
    config = getattr(tf, f"{prefix}ThinkerConfig")(
        audio_config=ears,
        vision_config=eyes,
        text_config=text,
        audio_start_token_id=tokenizer.audio_bos_token_id,
        vision_start_token_id=tokenizer.vision_bos_token_id,
        **{f"{kind}_token_{suffix}": getattr(tokenizer, f"{kind}_token_id") for kind in ("audio", "image", "video")},
    )
    state = randomized(getattr(tf, f"{prefix}ThinkerForConditionalGeneration")(config)).state_dict()
    published = {
        "thinker." + name.removeprefix("model.").replace("language_model.", "model."): tensor.clone()
        for name, tensor in state.items()
    }
    safetensors.torch.save_file(published | {"talker.codec_head.weight": torch.zeros(2)}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps({"model_type": model_type, "thinker_config": config.to_dict()}))


def voxtral(folder):
    from mistral_common.tokens.tokenizers.tekken import Tekkenizer

    special = [dict(token) for token in Tekkenizer.DEPRECATED_SPECIAL_TOKENS]
    names = {24: "[AUDIO]", 25: "[BEGIN_AUDIO]", 34: "[TRANSCRIBE]"}
    special += [
        {"rank": rank, "token_str": names.get(rank, f"<SPECIAL_{rank}>"), "is_control": True}
        for rank in range(len(special), 40)
    ]
    spectrogram = {"num_mel_bins": 128, "hop_length": 160, "window_size": 400}
    tekken = {
        "config": {"version": "v7", "pattern": r"(?s).", "default_vocab_size": 296, "default_num_special_tokens": 40},
        "vocab": [
            {"rank": byte, "token_bytes": base64.b64encode(bytes([byte])).decode(), "token_str": None}
            for byte in range(256)
        ],
        "special_tokens": special,
        "audio": {
            "sampling_rate": 16_000,
            "frame_rate": 12.5,
            "chunk_length_s": 30,
            "audio_encoding_config": spectrogram,
        },
    }
    (folder / "tekken.json").write_text(json.dumps(tekken))
    tf.WhisperFeatureExtractor(feature_size=128).save_pretrained(folder)
    text = {"model_type": "llama", **TEXT, "vocab_size": 296, "head_dim": 16}
    config = tf.VoxtralConfig(audio_config=WHISPER_EARS, text_config=text, audio_token_id=24)
    randomized(tf.VoxtralForConditionalGeneration(config)).save_pretrained(folder)


def gemma3n(folder):
    """Without the vision tower, which timm builds."""
    from kspeech.evals.models.families import _NoVisionConfig

    names = ("boi_token", "boa_token", "eoi_token", "image_token", "eoa_token", "audio_token")
    tokenizer = byte_tokenizer(**{name: f"<{name}>" for name in names})
    template = CHAT.replace("AUDIO", "<audio_token>").replace("IMAGE", "<image_token>")
    features, images = tf.Gemma3nAudioFeatureExtractor(), tf.SiglipImageProcessorPil()
    tf.Gemma3nProcessor(features, images, tokenizer, template).save_pretrained(folder)
    ids = {f"{name}_id": tokenizer.convert_tokens_to_ids(f"<{name}>") for name in names}
    text = TEXT | {"vocab_size": ids["audio_token_id"] + 1, "vocab_size_per_layer_input": ids["eoi_token_id"]}
    text |= {"head_dim": 16, "hidden_size_per_layer_input": 8, "num_kv_shared_layers": 0, "laurel_rank": 4}
    text |= {"layer_types": ["sliding_attention", "full_attention"], "sliding_window": 64}
    ears = {
        "hidden_size": 16,
        "conf_num_attention_heads": 2,
        "conf_num_hidden_layers": 1,
        "sscp_conv_channel_size": [4, 4],
    }
    eyes = {"hidden_size": 16, "vocab_size": 2, "vocab_offset": ids["eoi_token_id"]}
    ears |= {"vocab_size": 2, "vocab_offset": ids["eoa_token_id"]}
    config = tf.Gemma3nConfig(text_config=text, audio_config=ears, vision_config=eyes, tie_word_embeddings=False, **ids)
    published = config.to_json_string()
    config.vision_config = _NoVisionConfig(**eyes)
    randomized(tf.Gemma3nForConditionalGeneration(config)).save_pretrained(folder)
    (folder / "config.json").write_text(published)


SPEECH_MODELS = {
    "qwen2-audio": qwen2_audio,
    "qwen2.5-omni": qwen25_omni,
    "qwen3-omni": qwen3_omni,
    "audio-flamingo-3": audio_flamingo,
    "voxtral": voxtral,
    "gemma-3n": gemma3n,
}
