"""Times an epoch of the PyG loader beside its peers, and compares the models that they train."""
