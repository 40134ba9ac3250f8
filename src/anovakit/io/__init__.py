"""Files and frames to clean columns. Nothing here knows a model."""
