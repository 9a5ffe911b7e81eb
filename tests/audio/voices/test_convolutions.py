import numpy as np
import onnxruntime
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper

from kspeech.audio.voices.kokoro.convolutions import with_fast_convolutions


def output_of(nodes, weights, x):
    given, made = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in "xy")
    graph = helper.make_graph(nodes, "test", given, made, weights.values())
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": x})[0]


@settings(max_examples=40)
@given(st.sampled_from([3, 7, 11]), st.sampled_from([1, 3, 5]), st.integers(1, 400))
def test_a_replaced_convolution_gives_the_same_output(taps, dilation, length):
    random = np.random.default_rng(length)
    kernel, bias, x = (random.standard_normal(shape, np.float32) for shape in ((66, 64, taps), 66, (1, 64, length)))
    weights = {name: numpy_helper.from_array(values, name) for name, values in (("w", kernel), ("b", bias))}
    shape = {"dilations": [dilation], "pads": [dilation * (taps // 2)] * 2, "strides": [1], "group": 1}
    plain = [helper.make_node("Conv", ["x", "w", "b"], ["y"], "conv", **shape)]
    fast = list(with_fast_convolutions(plain, weights))
    assert ("Conv" in [node.op_type for node in fast]) == (taps == 3)
    np.testing.assert_allclose(output_of(fast, weights, x), output_of(plain, weights, x), atol=1e-3)
