import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termdex.tagging.keys import LANGUAGES, possible_keys, term_key

SAME = {
    "en": {
        "convolutional neural network": "Convolutional Neural Networks|CONVOLUTIONAL NEURAL NETWORKS",
        "cnn": "CNN|CNNs|CNN's|cnns",
        "mirna": "miRNA|miRNAs",
        "mouse model": "mouse models|Mice Models",
        "meta analysis": "meta-analyses|Meta‐Analysis|metaanalysis",
        "stopping criterion": "stopping criteria",
        "random matrix": "random matrices",
        "bacterium": "bacteria",
        "child": "children|children's",
        "selection bias": "selection biases",
        "alzheimer disease": "Alzheimer's disease|Alzheimer’s Disease|ALZHEIMER'S DISEASE|Alzheimers disease",
        "bayes theorem": "Bayes' theorem|Bayes's theorem",
        "navier stokes equation": "Navier–Stokes equations|Navier--Stokes equation|Navier-Stokes Equations",
        "k means": "k-means|$k$-means|K-Means",
        "nonlinear system": "non-linear systems|non linear system",
        "dataset": "data sets|data-set",
        "il6": "IL-6|IL6|IL‑6",
        "covid 19": "COVID-19|Covid19",
        "co2 emission": "CO₂ emissions",
        "tnf alpha": "TNF-α|TNFα|TNF-alpha",
        "magnetic field": "magnetic ﬁelds|magnetic\u00a0field|mag\u00adnetic field",
        "schrodinger equation": "Schrödinger equation",
        "tumor": "tumours",
        "randomized trial": "randomised trials",
        "e coli": "E. coli|E.coli",
        "LED": "LEDs",
        "hearing aid": "hearing aids|HEARING AIDS",
        "porous medium": "porous media",
    },
    "fr": {
        "réseau de neurones convolutif": "réseaux de neurones convolutifs|RESEAUX DE NEURONES CONVOLUTIFS",
        "réseau neuronal": "réseaux neuronaux",
        "cellule souche": "cellules souches|Cellules-souches",
        "analyse factorielle": "analyses factorielles",
        "élément fini": "Eléments finis",
        "système d'information": "systèmes d’information",
        "travail": "travaux",
        "oeil": "œil|yeux",
        "rénal": "rénale|rénales|rénaux",
    },
    "nl": {
        "neuraal netwerk": "neurale netwerken|neurale netwerk",
        "klinische studie": "klinische studies",
        "industrieel proces": "industriële processen",
        "stamcel": "stamcellen",
        "zonnepaneel": "zonnepanelen",
        "methode": "methoden|methodes",
        "programma": "programma's",
        "patiënt": "PATIENTEN",
        "optimalisatieprobleem": "optimalisatieproblemen",
    },
}
SPELLINGS = [
    (language, key, spelling)
    for language, keys in SAME.items()
    for key, spellings in keys.items()
    for spelling in spellings.split("|")
]
UNCHANGED = {
    "en": "physics|spintronics|time series|species|bias|data|diabetes|social media|higgs boson|virus|supervised",
    "fr": "intelligence artificielle|temps réel|processus|cours d'eau|traitement des eaux usées|taux|matrice",
    "nl": "kunstmatige intelligentie|hartfalen|machinaal leren|vermogen|analyse|virus",
}


@pytest.mark.parametrize(("language", "key", "spelling"), SPELLINGS)
def test_every_spelling_has_the_readable_key(language, key, spelling):
    assert term_key(spelling, language) == key
    assert term_key(unicodedata.normalize("NFD", spelling), language) == key
    assert term_key(key, language) == key
    assert key in possible_keys(spelling)


@pytest.mark.parametrize("language", UNCHANGED)
def test_words_that_only_look_inflected_stay_whole(language):
    terms = UNCHANGED[language].split("|")
    assert [term_key(term.title(), language) for term in terms] == terms


@pytest.mark.parametrize(
    "terms",
    [
        "organ|organic|organism|organization",
        "hepatitis B|hepatitis C|hepatitis",
        "C|C++|C#",
        "AIDS|aid",
        "AIDS program|aid program",
        "PET|pet",
        "CO|Co|CO2",
        "SARS|SAR",
        "CNS|CN",
        "GPS|GPs",
        "GaAs|GAA",
        "optics|optic",
        "news|new",
        "CD4+ cell|CD4- cell|CD4 cell",
        "IL-1|IL-10|IL-1β",
        "type 1 diabetes|type 2 diabetes",
        "linear|non-linear",
    ],
)
def test_different_terms_stay_apart(terms):
    assert len({term_key(term, "en") for term in terms.split("|")}) == terms.count("|") + 1


def test_french_accents_tell_words_apart():
    assert term_key("marché", "fr") != term_key("marche", "fr")


@pytest.mark.parametrize(("typed", "key"), [("aids", "AIDS"), ("aids patients", "AIDS patient"), ("voas", "voa")])
def test_an_acronym_can_be_typed_in_lower_case(typed, key):
    assert key in possible_keys(typed)


@pytest.mark.parametrize(("typed", "other"), [("Planes", "plan"), ("Rationale", "rational"), ("Optics", "optic")])
def test_another_language_does_not_misread_an_english_term(typed, other):
    assert other not in possible_keys(typed)


def test_capitals_are_taken_at_their_word():
    assert "aid" not in possible_keys("AIDS")
    assert "AIDS" not in possible_keys("aid")


@given(st.text(max_size=30) | st.text("aeIsS1α-' .+$\u0301", max_size=12), st.sampled_from([*LANGUAGES, "de"]))
def test_any_term_finds_its_key_and_the_key_finds_itself(term, language):
    key = term_key(term, language)
    assert possible_keys(key)[0] == key
    assert key in possible_keys(term)
