"""Figures, drawn on matplotlib without touching its global state."""
