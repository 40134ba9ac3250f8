"""The pipeline from clean rows to a `Result`, and everything that a result holds."""
