"""Formula text to terms. Nothing that a user types is handed to Python."""
