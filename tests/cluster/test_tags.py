from hypothesis import given
from hypothesis import strategies as st

from termdex.paper import Paper
from termdex.store.cluster.tags import TextFields, text_hash, values_at

STEPS = st.lists(st.sampled_from(["a", "b", "dc"]), min_size=1, max_size=4)


@given(STEPS, st.data())
def test_a_path_finds_its_value_however_the_document_spells_it(steps, data):
    node, left = "text", list(steps)
    while left:
        taken = data.draw(st.integers(1, len(left)))
        node = [None, node] if data.draw(st.booleans()) else node
        node, left = {".".join(left[-taken:]): node, "other": "no"}, left[:-taken]
    assert values_at(node, ".".join(steps)) == ["text"]
    assert values_at(node, ".".join([*steps, "a"])) == []


def test_several_values_are_joined_as_they_are_written():
    source = {"t": [" One <i>", "", 1984, 0, True, {"x": "no"}], "u": "Two", "l": ["fre", "eng"]}
    paper = TextFields(title=["t", "u"], abstract=[], language="l").paper(source)
    assert (paper.title, paper.abstract, paper.language) == (" One <i>\n\n1984\n\n0\n\nTwo", "", "fre")


def test_the_hash_notices_text_that_moves_between_fields():
    assert text_hash(Paper(title="ab")) != text_hash(Paper(title="a", abstract="b"))
