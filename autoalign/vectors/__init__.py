"""Text as vectors, and nearest-neighbour search over them."""
