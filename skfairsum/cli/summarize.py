"""`skfairsum summarize`."""

from argparse import Namespace

from skfairsum.cli.copying import copy_with
from skfairsum.cli.models import saved_model


def run(options: Namespace) -> None:
    copy_with(saved_model(options), options, model_file=options.model)
