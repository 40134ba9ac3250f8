"""The assumption checks, and the automatic choice that is made from them. `rules.py` holds every rule."""
