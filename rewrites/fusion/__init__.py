"""Fusion: which ops share a kernel, and the kernel that they make."""
