"""`skfairsum fit`."""

from argparse import Namespace

from skfairsum._core.outputs import check_outputs
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.arguments import refuse
from skfairsum.cli.console import note, on_terminal
from skfairsum.cli.models import Examples, new_model
from skfairsum.io.columns import naming_limits
from skfairsum.review.overwriting import check_replaceable
from skfairsum.rules.registry import RULES


def run(options: Namespace) -> None:
    check_outputs([options.out], [options.file, options.roster, *(options.criteria or [])])
    check_replaceable(options.out)
    sought = "length" if RULES[options.selection].takes_length else "alpha"
    if options.max_leakage is not None:
        refuse(options, [f"--{sought}"], f"--max-leakage chooses the {sought}")
    model, examples = new_model(options)
    model.set_params(verbose=on_terminal())
    with naming_limits(examples.X.iloc[:, 0], options.subject):
        if options.max_leakage is None:
            model.fit(examples.X, examples.decisions, examples.groups)
        else:
            model = _searched(model, examples, options.max_leakage, sought)
    model.save(options.out)
    note(f"Wrote {options.out}.")


def _searched(
    model: FairSumTransformer, examples: Examples, max_leakage: float, sought: str
) -> FairSumTransformer:
    from skfairsum._search import FairSumCV

    search = FairSumCV(model, max_leakage=max_leakage)
    search.fit(examples.X, examples.decisions, examples.groups, examples.subjects)
    chosen = f"{search.length_:.0%}" if sought == "length" else f"{search.alpha_:g}"
    note(
        f"Chose --{sought} {chosen}. With {search.confidence:.0%} confidence, the attackers that "
        f"were tried reach an AUC of at most {search.leakage_bound_:.3f} on this much data."
    )
    return search.best_estimator_
