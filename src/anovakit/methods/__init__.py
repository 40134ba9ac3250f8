"""The ways to test a term, one file each. `method.py` is their contract and `registry.py` their list."""
