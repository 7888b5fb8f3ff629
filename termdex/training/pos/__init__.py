"""What the CRF knows of a language before training. README.md here says how the part-of-speech taggers were made."""

from pathlib import Path

from wordfreq import get_frequency_list

from termdex.tagging.crf_features import Resources

LANGUAGES = ("en", "fr", "nl")


def shipped_tagger(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.json.gz")


def resources(language: str, *, frequency: bool) -> Resources:
    loaded = Resources.load(shipped_tagger(language))
    if frequency:
        loaded.frequency = _frequency_bands(language)
    return loaded


def _frequency_bands(language: str) -> dict[str, int]:
    """Twice the Zipf frequency, from 5 to 12, of all but rare words. wordfreq lists them by hundredths from 9 down."""
    lists = enumerate(get_frequency_list(language, "large")[:650])
    return {word: min((900 - step) // 50, 12) for step, words in lists for word in words if word.isalpha()}
