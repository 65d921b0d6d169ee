"""Tries passes on seeded random programs.

for finding in fuzz(MyPass(), count=1000):
    print(finding.seed, finding.failure.message)
"""

from rnnc.tools.fuzz.campaign import TOLERANCES, Finding, fuzz, within_rounding
from rnnc.tools.fuzz.pool import Pool
from rnnc.tools.fuzz.programs import Program, random_program

__all__ = ["TOLERANCES", "Finding", "Pool", "Program", "fuzz", "random_program", "within_rounding"]
