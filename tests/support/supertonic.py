"""A Supertonic folder of four tiny graphs, whose sound is the noise that the package drew."""

import json

import onnx

from tests.support.voices import RATE

SECONDS_A_SYMBOL = 0.02
_TEXT = "int64[b, t] text_ids, float[b, 1, t] text_mask"
_GRAPHS = {
    "duration_predictor": f"""({_TEXT}, float[b, 1, 1] style_dp) => (float[b] out) {{
        axes = Constant <value_ints = [1, 2]> ()
        each = Constant <value_float = {SECONDS_A_SYMBOL}> ()
        symbols = ReduceSum <keepdims = 0> (text_mask, axes)
        out = Mul (symbols, each) }}""",
    "text_encoder": f"({_TEXT}, float[b, 1, 1] style_ttl) => (float[b, 1, t] out) {{ out = Identity (text_mask) }}",
    "vector_estimator": """(float[b, d, n] noisy_latent, float[b, 1, t] text_emb, float[b, 1, 1] style_ttl,
        float[b, 1, t] text_mask, float[b, 1, n] latent_mask, float[b] current_step, float[b] total_step)
        => (float[b, d, n] out) { out = Mul (noisy_latent, style_ttl) }""",
    "vocoder": """(float[b, d, n] latent) => (float[b, s] out) {
        frames = Transpose <perm = [0, 2, 1]> (latent)
        out = Flatten (frames) }""",
}


def tiny_supertonic(folder):
    """It has no sound for the letter q."""
    (folder / "onnx").mkdir(parents=True)
    (folder / "voice_styles").mkdir()
    for name, graph in _GRAPHS.items():
        model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : 18]> {name} {graph}')
        onnx.save(model, folder / f"onnx/{name}.onnx")
    sizes = {"ae": {"sample_rate": RATE, "base_chunk_size": 8}, "ttl": {"chunk_compress_factor": 2, "latent_dim": 8}}
    (folder / "onnx/tts.json").write_text(json.dumps(sizes))
    (folder / "onnx/unicode_indexer.json").write_text(json.dumps([-1 if chr(n) == "q" else n for n in range(0x1200)]))
    for place, name in enumerate(f"{gender}{number}" for gender in "FM" for number in range(1, 6)):
        style = {"dims": [1, 1, 1], "data": [[[0.7 + place / 100]]]}
        (folder / f"voice_styles/{name}.json").write_text(json.dumps({"style_ttl": style, "style_dp": style}))
    return folder
