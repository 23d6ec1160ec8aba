"""The steps that `project.yml` chains: `python -m spacy_morphner.workflow STEP NAME=VALUE...`."""
