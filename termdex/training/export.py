"""A trained BiLSTM as ONNX graphs, and back."""

import tempfile
from pathlib import Path
from typing import Any

import keras
import numpy as np
import onnx
import tensorflow as tf
import tf2onnx

from termdex.errors import ModelError
from termdex.tagging.bilstm import SENTENCES, WORDS
from termdex.training.network import Network
from termdex.training.quantise import quantise

# The small weights in Keras's own order, for training on from this model. The embedding tables are in the word graph.
WEIGHTS = "weights.npz"


def export(network: Network, folder: Path) -> None:
    """Write both graphs. Only the embedding tables become int8: int8 arithmetic would scale by the whole batch."""
    sentences = _convert(network.sentences, "vectors")
    graph = sentences.graph
    lstms = [node for node in graph.node if node.op_type == "LSTM"]
    if not lstms or any(node.op_type == "Loop" for node in graph.node):
        raise ModelError(f"tf2onnx {tf2onnx.__version__} did not give fused LSTM nodes")
    graph.input.append(onnx.helper.make_tensor_value_info("lengths", onnx.TensorProto.INT32, [None]))
    for node in lstms:
        # The inputs after the weights are the lengths and the initial states, which default to zero.
        del node.input[4:]
        node.input.append("lengths")
    onnx.save(sentences, folder / SENTENCES)

    with tempfile.TemporaryDirectory() as scratch:
        onnx.save(_convert(network.words, "features"), Path(scratch, WORDS))
        quantise(Path(scratch, WORDS), folder / WORDS, ["Gather"])
    np.savez(folder / WEIGHTS, *(weight.numpy() for weight in network.whole.weights if not _is_table(weight)))


def restore(network: Network, folder: Path) -> None:
    """Give a network of the same shape the weights of an exported one."""
    stored = {item.name: onnx.numpy_helper.to_array(item) for item in onnx.load(folder / WORDS).graph.initializer}
    tables = {}
    for name in (name.removesuffix("_quantized") for name in stored if name.endswith("_quantized")):
        table = stored[f"{name}_quantized"].astype(np.float32)
        tables[table.shape] = (table - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]
    with np.load(folder / WEIGHTS) as file:
        small = iter(file.values())
        for weight in network.whole.weights:
            weight.assign(tables[tuple(weight.shape)] if _is_table(weight) else next(small))


def _is_table(weight: Any) -> bool:
    return bool(weight.name == "embeddings")


def _convert(model: keras.Model, name: str) -> Any:
    signature = [tf.TensorSpec(model.input_shape, model.inputs[0].dtype, name=name)]
    function = tf.function(lambda inputs: model(inputs, training=False), input_signature=signature)
    return tf2onnx.convert.from_function(function, signature, opset=17)[0]
