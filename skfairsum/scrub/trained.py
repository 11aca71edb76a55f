"""Recognize names with the user's own function, or with a token-classification model."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from numbers import Integral
from threading import Lock
from typing import Any

from skfairsum._core.runtime import require
from skfairsum.scrub import lexicon
from skfairsum.scrub.english import TABLES
from skfairsum.scrub.proper import is_a_topic
from skfairsum.scrub.spans import KINDS, NAME, ORGANIZATION, PERSON, POSSIBLE, Span
from skfairsum.scrub.tokens import Tokens
from skfairsum.text.rewriting import Edit, Rewriting

Recognizer = Callable[[str], Iterable[Any]]

# The labels of CoNLL, OntoNotes and Presidio. Any other is masked as a proper name.
_LABELS = {kind: kind for kind in KINDS}
_LABELS |= {label: kind for kind, labels in TABLES["labels"].items() for label in labels.split()}
# A model reads every text as if it were about a woman, so that it treats twins alike. Only "her"
# stands for two masculine words, which is why this way round needs no grammar.
_FEMININE = {"he": "she", "hes": "shes", "him": "her", "his": "her", "hers": "her"}
_FEMININE |= {"himself": "herself", "mr": "ms", "mrs": "ms"}
_GENDERED = re.compile(rf"(?i)\b(?:{'|'.join(_FEMININE)})\b")
_SURE, _VERY_SURE = 0.95, 0.995
_OVERLAP = 64  # tokens that two windows of a long text share
_RUNNING = Lock()  # a tokenizer cannot serve two threads


@dataclass(frozen=True)
class Model:
    """A token-classification model as a recognizer. `source` is its name or its folder."""

    source: str

    def __call__(self, text: str) -> list[Span]:
        edits = (Edit(*match.span(), _feminine(match[0])) for match in _GENDERED.finditer(text))
        read = Rewriting(text, text).edited(edits)
        with _RUNNING:
            found = _predicted(self.source, read.text)
        return [Span(*read.bare_span(s.start, s.end), s.kind, s.score) for s in found]


def recognizer_for(parameter: Any) -> Recognizer | None:
    if parameter is None or callable(parameter):
        return parameter
    if isinstance(parameter, str | os.PathLike) and os.fspath(parameter):
        return Model(os.path.expanduser(parameter))  # noqa: PTH111 - a name keeps its slash
    raise ValueError(
        'recognizer must be None, a model\'s name such as "dslim/distilbert-NER", its folder, or '
        f"a function from a text to (start, end, kind, score) tuples; got {parameter!r:.80}."
    )


def recognized(recognizer: Recognizer, spelling: Rewriting) -> Iterator[Span]:
    """What the user's recognizer finds, at its place in the plain spelling."""
    for span in _checked_spans(recognizer(spelling.original), spelling.original):
        start, end = spelling.new_span(span.start, span.end)
        if any(map(str.isalnum, spelling.text[start:end])):
            yield Span(start, end, span.kind, max(span.score, POSSIBLE))


def _checked_spans(results: Iterable[Any], text: str) -> Iterator[Span]:
    """From tuples, from the dicts of a Transformers pipeline, or from Presidio's results."""
    for result in results if isinstance(results, Iterable) else [results]:
        fields: Any = result if isinstance(result, Mapping) else getattr(result, "__dict__", {})
        if isinstance(result, tuple | list):
            fields = dict(zip(("start", "end", "kind", "score"), result, strict=False))
        start, end = fields.get("start"), fields.get("end")
        label = next(filter(None, map(fields.get, ("kind", "entity_group", "entity_type"))), None)
        are_offsets = all(isinstance(offset, Integral) for offset in (start, end))
        if not (are_offsets and 0 <= start < end <= len(text) and isinstance(label, str)):
            raise ValueError(
                "recognizer must return (start, end, kind, score) tuples, with offsets into the "
                f'text, such as [(0, 5, "person", 0.9)]; got {result!r:.80}.'
            )
        if kind := _LABELS.get(label.lower(), NAME):
            yield Span(int(start), int(end), kind, float(fields.get("score", 1)))


def _feminine(word: str) -> str:
    new = _FEMININE[word.lower()]
    return new.upper() if word.isupper() else new.title() if word[0].isupper() else new


@lru_cache(maxsize=20_000)  # a fit or an audit reads its texts several times
def _predicted(source: str, text: str) -> list[Span]:
    tokens, results = Tokens(text), _pipeline(source)(text) if text.strip() else []
    spans = [span for span in _checked_spans(results, text) if _tells_apart(tokens, span)]
    sure = [span for span in spans if span.score >= _SURE]
    # A missed person costs most, so a doubtful one is masked too, but not called a person.
    doubtful = (span for span in spans if span.kind == PERSON and POSSIBLE <= span.score < _SURE)
    return sure + [span._replace(kind=NAME) for span in doubtful]


def _tells_apart(tokens: Tokens, span: Span) -> bool:
    """A model takes "Plato" and "Regards" for people, and "Exchange" and "HR" for organizations."""
    if not (words := tokens.within(span.start, span.end)) or is_a_topic(tokens, words):
        return False
    first, is_alone = tokens.stems[words[0]], len(words) == 1
    if span.kind == PERSON:
        return not (is_alone and first in lexicon.common_words()) or lexicon.is_a_name(first)
    if span.kind == ORGANIZATION and is_alone and span.score < _VERY_SURE:
        return False  # often the short form of a term, or a heading
    return span.end - span.start > 2 and not (is_alone and first in lexicon.common_words())


@cache
def _pipeline(source: str) -> Any:
    require("torch", "ner")
    transformers = require("transformers", "ner")
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        model, loading = transformers.AutoModelForTokenClassification.from_pretrained(
            source, use_safetensors=True, output_loading_info=True
        )
        if loading["missing_keys"]:
            raise ValueError("it was not trained to label tokens")
    except (OSError, ValueError) as error:
        raise ValueError(
            f"The recognizer {source!r} did not load ({str(error).splitlines()[0]}). Give the name "
            'or the folder of a token-classification model, such as "dslim/distilbert-NER".'
        ) from error
    # Some tokenizers state no limit, and then the pipeline would make no windows.
    limit = getattr(model.config, "max_position_embeddings", 512) - 2
    tokenizer.model_max_length = min(tokenizer.model_max_length, limit)
    windows = {"stride": min(_OVERLAP, limit // 4), "aggregation_strategy": "first"}
    return transformers.pipeline("token-classification", model, tokenizer=tokenizer, **windows)
