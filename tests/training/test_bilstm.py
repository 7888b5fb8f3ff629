import keras
import msgspec
import numpy as np
import onnx
import pytest

from termdex.errors import InputError, ModelError
from termdex.tagging.bilstm import SENTENCES, BilstmModel
from termdex.tagging.decoding import SCORES, span_logits
from termdex.tagging.manifest import Manifest, locate, read_manifest
from termdex.tagging.tagger import Tagger
from termdex.tagging.tokens import tokenize
from termdex.tagging.words import Subwords
from termdex.training.corpora import Reading, read_corpora
from termdex.training.export import export, restore
from termdex.training.job import Job
from termdex.training.network import Shape, span_network
from termdex.training.run import train_model
from tests.commands import json_lines, termdex, write_lines
from tests.training.made_up import papers

DEFAULT = locate("default")
SHAPE = msgspec.convert(read_manifest(DEFAULT).settings["shape"], Shape)
TOKENS = tokenize(
    ["Stem cells", "We image IL-6 in the left ventricle of adult mice. It works. Les éoliennes tournent vite."]
)


def keras_logits(network):
    """All the sentences as one padded batch."""
    lengths = np.diff(TOKENS.sentences)
    real = np.arange(lengths.max()) < lengths[:, None]
    places = np.zeros(real.shape, np.int32)
    places[real] = 1 + np.arange(len(TOKENS.words))
    features = np.resize(Subwords(DEFAULT)(["padding", *TOKENS.words]), (len(places), places.shape[1], 16))
    scores = np.asarray(network.whole([features, places]))[real]
    return span_logits(scores.T.reshape(SCORES, 2, -1), np).swapaxes(0, 1)


def onnx_logits(folder):
    return np.array(BilstmModel(folder, Manifest(kind="bilstm", languages=[]), "cpu", 1).logits(TOKENS))


def test_the_shipped_graphs_equal_keras_on_a_padded_batch():
    network = span_network(SHAPE, dropout=0.0)
    restore(network, DEFAULT)
    np.testing.assert_allclose(onnx_logits(DEFAULT), keras_logits(network), atol=1e-3)


def test_stacked_layers_export_as_fused_nodes_that_heed_padding(tmp_path):
    keras.utils.set_random_seed(0)
    network = span_network(Shape(SHAPE.pieces, 8, (6, 5), 7), dropout=0.0)
    # Zero biases would hide a lost mask.
    network.whole.set_weights([np.random.normal(0, 0.2, weight.shape) for weight in network.whole.weights])
    export(network, tmp_path)
    restore(network, tmp_path)
    for name in Subwords.FILES:
        (tmp_path / name).symlink_to(DEFAULT / name)
    assert [node.op_type for node in onnx.load(tmp_path / SENTENCES).graph.node].count("LSTM") == 2
    np.testing.assert_allclose(onnx_logits(tmp_path), keras_logits(network), atol=1e-3)


def test_running_out_of_memory_halves_the_batch():
    model = BilstmModel(DEFAULT, read_manifest(DEFAULT), "cpu", 1)
    tokens, graph = tokenize(["", "We image the left ventricle. " * 200]), model._graph
    expected = model.logits(tokens)

    class SmallMemory:
        get_outputs = graph.get_outputs

        def run(self, outputs, inputs):
            if len(inputs["lengths"]) > 30:
                raise RuntimeError("Failed to allocate memory for requested buffer")
            return graph.run(outputs, inputs)

    model._graph = SmallMemory()
    np.testing.assert_array_equal(model.logits(tokens), expected)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_lines(tmp_path_factory.mktemp("data") / "papers.jsonl", papers(150))


def test_the_default_preset_learns_a_field_from_the_command_line(data, tmp_path):
    done = termdex("train", "bilstm", data, "--output", tmp_path / "model")
    assert done.returncode == 0, done.stderr
    tagged = termdex("tag", "--model", tmp_path / "model", "--text", "We study the ionic decoder in this work.")
    assert json_lines(tagged.stdout)[0]["terms"][0]["key"] == "ionic decoder"


def test_the_published_preset_learns_a_field(data, tmp_path):
    job = Job(say=print, preset="published", epochs=8)
    scores = train_model("bilstm", read_corpora(data, Reading()), tmp_path / "model", job)
    assert next(score.f1 for score in scores if score.measure == "hard spans") > 90
    assert Tagger(tmp_path / "model").find_terms([("the", "of the")], ["en"]) == [[]]


@pytest.mark.parametrize(
    ("preset", "start", "error"), [("published", "default", InputError), ("default", "?", ModelError)]
)
def test_a_wrong_start_is_refused(data, tmp_path, preset, start, error):
    with pytest.raises(error, match=r"start|no model"):
        train_model("bilstm", read_corpora(data, Reading()), tmp_path / "m", Job(say=print, preset=preset, start=start))
