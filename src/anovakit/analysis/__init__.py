"""The pipeline: fit, check the assumptions, decide, and answer follow-up questions."""
