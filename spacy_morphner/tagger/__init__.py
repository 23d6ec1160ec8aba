"""The averaged perceptron: arrays in, arrays out, and no spaCy."""
