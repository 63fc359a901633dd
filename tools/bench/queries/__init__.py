"""Times the query language beside Ladybug, beside the typed calls, and on two threads."""
