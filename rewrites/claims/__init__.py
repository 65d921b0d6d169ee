"""Claims on composites: the registry, the pass that applies them, and rnnc's own."""

from rnnc.rewrites.claims.claim import Claim, register_claim, registered_claims, unregister_claim

__all__ = [
    "Claim",
    "Kernel",
    "register_claim",
    "register_kernel",
    "registered_claims",
    "registered_kernels",
    "unregister_claim",
    "unregister_kernel",
]

# The names of release 0.1.
Kernel = Claim
registered_kernels = registered_claims


def register_kernel(kernel: Claim) -> Claim:
    return register_claim(kernel)


def unregister_kernel(kernel: Claim) -> None:
    unregister_claim(kernel)
