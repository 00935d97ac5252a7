"""One, two or up to nine pictures, large, with linked zoom and pan."""
