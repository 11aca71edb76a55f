"""What a run tells its user when it ends."""

import logging
from collections import Counter
from collections.abc import Mapping

from skfairsum._core.validation import count
from skfairsum._core.warn import warn
from skfairsum.criteria.serious import builtin_keep
from skfairsum.review.copying.files import Files
from skfairsum.review.counts import Counts
from skfairsum.review.packet import is_packet

_log = logging.getLogger(__name__)


def note_matches(matches: Mapping[str, int]) -> None:
    if matches:
        listed = ", ".join(f"{name} {number:,}" for name, number in matches.items())
        _log.info(f"Sentences that each criterion matched: {listed}.")


def note_run(counts: Counts, files: Files) -> None:
    note_matches(counts.criteria)
    if files.overrides:
        edits = f" and {count(counts.edits, 'edit')}" if counts.edits else ""
        _log.info(f"Applied {count(counts.overrides, 'override')}{edits} from {files.overrides}.")
        if counts.choices:
            _log.info(f"Its choices and masks changed {count(counts.choices, 'sentence')}.")
    if unnamed := counts.texts_without_name:
        _log.info(f"{count(unnamed, 'text')} had no name to take out: check them for one.")
    page = "review page" if files.page else "review page (--page)"
    if cues := counts.kept_with_cues:
        kinds = ", ".join(f"{kind} {n:,}" for kind, n in Counter(counts.cues).most_common())
        _log.info(
            f"Cues remain in {count(cues, 'kept sentence')} ({kinds}). The {page} marks them."
        )
    if serious := counts.serious_cut:
        has_builtin = any(criterion.name in counts.criteria for criterion in builtin_keep())
        mend = "Check them" if has_builtin else "Add --criteria builtin:people, or put them back"
        warn(
            f"{count(serious, 'sentence')} that may hold a serious remark "
            f"{'was' if serious == 1 else 'were'} cut. {mend} on the {page}, which "
            "lists them first."
        )
    if counts.last_check_masks:
        _log.info(
            f"The last check masked names or ids in {count(counts.last_check_masks, 'place')}."
        )
    rows = count(counts.copy_rows, "section" if is_packet(files.out) else "row")
    _log.info(f"Wrote {rows} to {files.out}; {counts.empty_summaries:,} empty.")
    for file in filter(None, [files.record, files.page]):
        _log.info(f"Wrote {file}, which holds the dropped sentences too: do not hand it on.")
    if files.key:
        _log.info(f"Wrote the codes to {files.key}: keep it for an appeal, and do not hand it on.")
    if files.receipt:
        _log.info(f"Wrote {files.receipt}.")
