"""The rules by name. A new rule is a new module, and a line here."""

from __future__ import annotations

from skfairsum.selection.balanced import BalancedRule
from skfairsum.selection.faithful import FaithfulRule
from skfairsum.selection.paper import PaperRule
from skfairsum.selection.rule import Rule

RULES: dict[str, type[Rule]] = {
    "paper": PaperRule,
    "balanced": BalancedRule,
    "faithful": FaithfulRule,
}


def name_of(rule: Rule) -> str:
    return next(name for name, kind in RULES.items() if type(rule) is kind)
