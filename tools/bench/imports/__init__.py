"""Times imports beside the peers, and measures the memory that they take."""
