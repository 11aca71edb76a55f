"""The rules by name. A new rule is a new module, and a line here."""

from __future__ import annotations

from skfairsum.rules.balanced import BalancedRule
from skfairsum.rules.base import Rule
from skfairsum.rules.faithful import FaithfulRule
from skfairsum.rules.paper import PaperRule

RULES: dict[str, type[Rule]] = {
    "paper": PaperRule,
    "balanced": BalancedRule,
    "faithful": FaithfulRule,
}


def name_of(rule: Rule) -> str:
    return next(name for name, kind in RULES.items() if type(rule) is kind)
