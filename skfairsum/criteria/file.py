"""Read criteria from a TOML file, and add them to those that a summarizer has."""

import logging
import os
import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from contextlib import suppress
from importlib.resources import files
from itertools import combinations
from pathlib import Path
from typing import Any

from skfairsum._core.validation import listing
from skfairsum._core.warn import warn
from skfairsum.criteria import phrases
from skfairsum.criteria.matching import PARAMETERS, SUBJECT, NamedPattern, listed
from skfairsum.criteria.patterns import compiled
from skfairsum.criteria.topics import Topic

PEOPLE = "builtin:people"

_log = logging.getLogger(__name__)
_KEYS = ("pattern", "phrases", "unless", "examples", "counterexamples", "cut")
_GIVEN_TERMS = {"subject": SUBJECT}
_QUOTES = "Write a pattern between straight single quotes, as in pattern = '\\bhot\\b'."


def read_criteria(path_or_builtin: str | os.PathLike[str]) -> dict[str, list[Any]]:
    """Read written criteria: what must stay in a text, what must go, and what is masked.

    Parameters
    ----------
    path_or_builtin : str or path
        A TOML file of ``[always_keep.NAME]``, ``[always_drop.NAME]`` and ``[always_mask.NAME]``
        tables. Or ``"builtin:people"``: word patterns for any review of a person's work, which
        keep serious remarks and drop personal ones.

    Returns
    -------
    dict of str to list
        ``always_keep``, ``always_drop`` and ``always_mask``, for ``set_params(**criteria)``. They
        hold the criteria themselves, so a model does not change when the file does.

    Raises
    ------
    ValueError
        For a mistake in the file, which it names by its key.

    Examples
    --------
    >>> from skfairsum import read_criteria
    >>> criteria = read_criteria("builtin:people")
    >>> [criterion.name for criterion in criteria["always_keep"]][:2]
    ['harassment', 'discrimination']
    """
    text, is_builtin = criteria_text(path_or_builtin), path_or_builtin == PEOPLE
    try:
        document = _parse(text)
        _check_keys(document, (*PARAMETERS, "terms"), "")
        terms = _terms(document.get("terms", {}))
        criteria = {k: _criteria(k, document.get(k, {}), terms, is_builtin) for k in PARAMETERS}
        if not any(criteria.values()):
            raise ValueError("it has no criteria. Start each with a line like [always_drop.looks].")
        for first, second in combinations(PARAMETERS, 2):
            for name in document.get(first, {}).keys() & document.get(second, {}):
                raise ValueError(f"{second}.{name} has the name of {first}.{name}. Rename one.")
    except ValueError as error:
        raise ValueError(f"{path_or_builtin}: {error}") from None
    return criteria


def stacked(parameters: Mapping[str, Any], path: str) -> dict[str, list[Any]]:
    """A summarizer's criteria, followed by a file's, which replace those of the same name.

    Keeping and dropping share their names, so a file can turn one into the other.
    """
    added, combined = read_criteria(path), {}
    for kind, new in added.items():
        rivals = new if kind == "always_mask" else added["always_keep"] + added["always_drop"]
        names, own = {criterion.name for criterion in rivals}, listed(parameters[kind], kind)
        replaced = [criterion for criterion in own if getattr(criterion, "name", None) in names]
        if changed := [criterion.name for criterion in replaced if criterion not in new]:
            _log.info(f"{path} replaces these of the {kind} criteria: {listing(changed, 50)}.")
        combined[kind] = [criterion for criterion in own if criterion not in replaced] + new
    return combined


def criteria_text(path_or_builtin: str | os.PathLike[str]) -> str:
    """The TOML as it is written."""
    if path_or_builtin == PEOPLE:
        return (files("skfairsum.criteria") / "data" / "people.toml").read_text("utf-8")
    path = Path(path_or_builtin).expanduser()
    if re.match(r"built-?in:", str(path_or_builtin), re.IGNORECASE) and not path.exists():
        raise ValueError(f"{path_or_builtin}: there are no such built-in criteria. Use {PEOPLE}.")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(
            f"{path_or_builtin}: it is not UTF-8 text. Save it as plain text, in UTF-8."
        ) from None


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("its brackets are nested too deeply to be criteria.") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_explain(text, error)) from None


def _explain(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Name the line that is not TOML, and the likely cause."""
    if text.startswith("{\\rtf") or "\0" in text:
        return "it is not UTF-8 text, but rich text or UTF-16. Save it as plain text, in UTF-8."
    place = re.search(r"at line (\d+), column (\d+)", str(error))
    lines = text.split("\n")[: int(place[1]) if place else None]
    table = next((line for line in lines[::-1] if line.lstrip().startswith("[")), "the top")
    under = f"under {table.strip():.80}"
    if place and not (found := lines[-1][int(place[2]) - 1 :][:1]).isprintable() and found != "\t":
        name = unicodedata.name(found, "control character").lower()
        return (
            f"{under}, line {place[1]} has an invisible {name} (U+{ord(found):04X}) at column "
            f"{place[2]}, as text pasted from a document can. Delete it, or type a plain space."
        )
    line = next((line for line in lines[::-1] if line.strip()), "").strip()
    mend = f" {_QUOTES}" if line.startswith("pattern") else ""
    if not mend and re.search("[“”‘’]", line):
        mend = " Put straight quotes around text, not curly ones."
    if line.startswith("```"):
        mend = " Delete the lines of backticks, which were copied with the criteria."
    return f"{under}, `{line:.80}` is not TOML: {error}.{mend}"


def _terms(table: Any) -> dict[str, str]:
    if not isinstance(table, dict):
        raise ValueError("terms must be a table: [terms], and below it lines like pet = 'cat|dog'.")
    terms = dict(_GIVEN_TERMS)
    for name, source in table.items():
        terms[name] = _phrase(f"terms.{name}", source, terms)
        compiled(terms[name], f"terms.{name}")
    return terms


def _criteria(kind: str, tables: Any, terms: dict[str, str], is_builtin: bool) -> list[Any]:
    if not isinstance(tables, dict):
        raise ValueError(f"{kind} must hold named criteria, as in [{kind}.my_name].")
    criteria: list[NamedPattern | Topic] = []
    for name, table in tables.items():
        key, blocks = f"{kind}.{name}", table if isinstance(table, list) and table else [table]
        if not name.strip():
            raise ValueError(f'{key}"" needs a name.')
        for block in blocks:
            _check_block(kind, key, block)
        if all("phrases" in block for block in blocks):
            criteria.append(NamedPattern(name, *_of_phrases(key, blocks, terms, is_builtin)))
        elif len(blocks) > 1:
            raise ValueError(f"{key} has several blocks, so each needs phrases.")
        elif "pattern" in blocks[0]:
            criteria.append(NamedPattern(name, _pattern(key, blocks[0]["pattern"], terms)))
        else:
            try:
                criteria.append(Topic(name, **blocks[0]))
            except ValueError as error:  # which starts with the argument's name
                raise ValueError(f"{key}.{error}") from None
    return criteria


def _check_block(parameter: str, key: str, block: Any) -> None:
    if not isinstance(block, dict):
        raise ValueError(
            f"{key} is no criterion. Start each with a line like [{parameter}.my_name], and put "
            "its pattern or examples below that."
        )
    _check_keys(block, _KEYS, f"{key}.")
    forms = [{"pattern"}, {"phrases"}]
    needs = "a pattern or phrases, since it replaces only the words that match"
    if parameter != "always_mask":
        forms += [{"phrases", "unless"}, {"examples"}, {"examples", "counterexamples"}]
        needs = "a pattern, or phrases with any unless, or examples with any counterexamples"
    if "cut" in block and (parameter != "always_drop" or "phrases" not in block):
        raise ValueError(f"{key}.cut is only for always_drop criteria that have phrases.")
    if set(block) - {"cut"} not in forms:
        raise ValueError(f"{key} needs either {needs}; it has {' and '.join(block) or 'nothing'}.")


def _pattern(key: str, source: Any, terms: dict[str, str]) -> str:
    key += ".pattern"
    if isinstance(source, list):
        raise ValueError(
            f"{key} must be text, as in 'one|another'. For a list, write phrases = [...]."
        )
    _check_text(key, source)
    if terms != _GIVEN_TERMS:
        source = phrases.with_terms(key, source, terms)
    if (pattern := compiled(source, key)).search(""):
        raise ValueError(f"{key} matches even an empty sentence. Look for a stray |, * or ?.")
    if "\n" in source and not pattern.flags & re.VERBOSE:
        joined, guessed = phrases.on_one_line(source)
        with suppress(ValueError):  # it stays as written, and Criteria.check warns of that
            if not compiled(joined).search(""):
                source = joined
        if guessed and source == joined:
            warn(
                f"{key} runs over several lines, and each was read as an alternative: "
                f"{joined:.80}. Put | between alternatives, and keep each on one line."
            )
    return source


def _of_phrases(
    key: str, blocks: list[Any], terms: dict[str, str], is_builtin: bool
) -> tuple[str, str]:
    """One pattern that matches wherever any of the blocks does, and what it cuts."""
    cut = next((block["cut"] for block in blocks if "cut" in block), "sentence")
    if cut not in ("sentence", "remark") or any(one.get("cut", cut) != cut for one in blocks):
        raise ValueError(f"{key}.cut must be 'sentence' or 'remark', the same in every block.")
    lists = (
        [_phrases(f"{key}.{part}", block.get(part, []), terms) for part in ("phrases", "unless")]
        for block in blocks
    )
    source = "|".join(phrases.block(wanted, unless, cut == "remark") for wanted, unless in lists)
    try:  # compiling is slow, and the built-in ones are known to be sound
        return source if is_builtin else compiled(source, key).pattern, cut
    except ValueError:  # only now is it worth compiling each phrase, to name the culprit
        for typed in (p for block in blocks for p in block["phrases"] + block.get("unless", [])):
            compiled(_phrase(key, typed, terms), f"{key} has {typed!r}, which")
        raise


def _phrases(key: str, sources: Any, terms: dict[str, str]) -> list[str]:
    if not isinstance(sources, list) or (key.endswith("phrases") and not sources):
        raise ValueError(f"{key} must be a list, as in ['one', 'another']; got {sources!r}.")
    return [_phrase(key, source, terms) for source in sources]


def _phrase(key: str, source: Any, terms: dict[str, str]) -> str:
    _check_text(key, source)
    if not source.strip() or re.search(r"^\s*\||(?<!\\)\|\s*$", source):
        raise ValueError(f"{key} has {source!r}, which matches any sentence. Remove what is empty.")
    return phrases.with_terms(key, phrases.on_one_line(source)[0], terms)


def _check_text(key: str, source: Any) -> None:
    if not isinstance(source, str):
        raise ValueError(f"{key} must be text, as in 'one|another'; got {source!r}.")
    if "\b" in source:
        raise ValueError(f"{key} has \\b in double quotes, where it means a backspace. {_QUOTES}")


def _check_keys(table: dict[str, Any], known: Collection[str], prefix: str) -> None:
    for key in table:
        if key not in known:
            raise ValueError(f"{prefix}{key} is not a known key. Use {' or '.join(known)}.")
