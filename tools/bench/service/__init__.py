"""The server under a stream of writes, and the traffic of shards."""
