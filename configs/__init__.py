"""The training configs, installed with the package."""
