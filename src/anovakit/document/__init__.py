"""Findings to headings, sentences and tables: the only layer that words a result."""
