"""Bayesian regression without a compiler or start values.

Read `quap.py` first. It builds a `design` from the formula, and joins it with one of the
`families`, its `spread`, and `priors` or their `defaults` into a `model`. The `inference` draws
from that model's posterior, and the `fit` that holds the draws gives a `contrast`.
"""
