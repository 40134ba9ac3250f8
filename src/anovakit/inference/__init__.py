"""Hypotheses, marginal means, adjustments, effect sizes and power."""
