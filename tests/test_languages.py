from pathlib import Path

import pytest

from skfairsum import FairSumTransformer

GERMAN = "Am 3. Mai kam Anna bzw. Ben. Das war gut."


def in_language(language):
    model = FairSumTransformer.load(Path(__file__).parent / "frozen/release-1/paper.fairsum")
    return model.set_params(language=language)


@pytest.mark.parametrize("language", ["de", "DE", "de-DE", "de_AT"])
def test_a_language_brings_its_own_rules(language):
    found = in_language(language).explain([GERMAN]).to_frame().sentence
    assert list(found) == ["Am 3. Mai kam Anna bzw. Ben.", "Das war gut."]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("language", ["EN-gb", "fr", "es", "pt-BR", "ru", "hi", "ja", "zh-CN"])
def test_a_known_language_gets_no_warning(language):
    assert len(in_language(language).explain(["One. Two."]).to_frame()) == 2


@pytest.mark.parametrize("language", ["german", "xx", ""])
def test_an_unknown_language_is_warned_of_once_and_gets_english_rules(language):
    with pytest.warns(UserWarning, match="no sentence rules") as caught:
        found = in_language(language).explain([GERMAN] * 3).to_frame()
    assert len(caught) == 1
    assert found.equals(in_language("en").explain([GERMAN] * 3).to_frame())
