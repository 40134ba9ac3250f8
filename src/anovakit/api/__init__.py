"""The front doors and the report that they return."""
