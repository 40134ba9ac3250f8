"""Every sentence of a report, one folder a language. `wording.py` gives the syntax of the templates.

An entry `<key>.advice` follows the sentence `<key>` where the reader is the analyst, and is left out of a paper.
An entry `<key>.paper` takes the place of `<key>` in a paper.
"""
