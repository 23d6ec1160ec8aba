"""One page and a JSON API for a pipeline."""
