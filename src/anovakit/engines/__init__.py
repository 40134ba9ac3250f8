"""Numerical work that knows no method and no report: least squares, pingouin, REML and distributions."""
