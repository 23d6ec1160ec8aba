"""Tagging files: one, a folder, or a folder spread over a cluster."""
