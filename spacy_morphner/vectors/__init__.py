"""Word vectors: learning, reading and clustering them."""
