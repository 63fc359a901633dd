"""As ../../sides, for the rows of queries."""
