"""Document blocks to text, one format a file. Renderers never calculate."""
