"""Questions to a fitted model: means, pairs, contrasts, slopes, coefficients and residuals."""
