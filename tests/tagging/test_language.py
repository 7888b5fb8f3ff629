import pytest
from hypothesis import given
from hypothesis import strategies as st

from termdex.tagging.language import language_of


@pytest.mark.parametrize("declared", ["fr", "FR", "fre", "fra", "French", "Français", "fr-CA", "fr_FR", "fre; eng"])
def test_the_records_own_language_wins(declared):
    assert language_of(declared, "This text is plainly written in English.") == "fr"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Nous étudions la croissance des cellules souches dans le foie.", "fr"),
        ("Wij onderzoeken de groei van stamcellen in de lever van muizen.", "nl"),
        ("Wir untersuchen das Wachstum von Stammzellen in der Leber.", "de"),
        ("深度学习在图像识别中的应用研究", "zh"),
        ("Lie algebra cohomology", "en"),
        ("", "en"),
    ],
)
def test_an_undeclared_language_is_detected(text, code):
    assert language_of("", text) == language_of("und", text) == code


@given(st.text(), st.text(st.characters()))
def test_any_text_gets_a_code(declared, text):
    assert len(language_of(declared, text)) == 2
