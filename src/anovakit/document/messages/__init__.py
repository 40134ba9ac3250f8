"""Every sentence of a report, one file a language. `wording.py` gives the syntax of the templates."""
