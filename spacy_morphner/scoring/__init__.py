"""Scores of predicted entities against gold ones."""
