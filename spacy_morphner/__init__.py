"""Named entity recognition for morphologically rich languages, as a spaCy component."""
