"""Find out whether FairSum worked on your data: audits, alpha paths and poisoning."""

from skfairsum.evaluation._alpha_path import AlphaPath, alpha_path
from skfairsum.evaluation._audit import audit
from skfairsum.evaluation._poison import attack_success, poison
from skfairsum.evaluation.report import AuditReport

__all__ = ["AlphaPath", "AuditReport", "alpha_path", "attack_success", "audit", "poison"]
