"""Model fitting. Every engine returns a `Fit`."""
