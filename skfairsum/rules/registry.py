"""The rules by name. A new rule is a new module, and a line here."""

from skfairsum.rules.balanced import BalancedRule
from skfairsum.rules.base import Rule
from skfairsum.rules.faithful import FaithfulRule
from skfairsum.rules.paper import GuardedPaperRule, PaperRule

RULES: dict[str, type[Rule]] = {
    "paper": PaperRule,
    "balanced": BalancedRule,
    "faithful": FaithfulRule,
}
# As model files name them. Users choose the last by `drop_giveaways`.
STORED_RULES = RULES | {"paper without giveaways": GuardedPaperRule}


def rule_for(selection: str, drop_giveaways: bool) -> type[Rule]:
    return GuardedPaperRule if selection == "paper" and drop_giveaways else RULES[selection]


def name_of(rule: type[Rule]) -> str:
    return next(name for name, kind in STORED_RULES.items() if rule is kind)
