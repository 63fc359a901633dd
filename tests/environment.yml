# For the tests that need PyTorch, Ray or pycapnp. They compare with PyG's own loaders, and so with
# pyg-lib, which is built for no later PyTorch.
name: hopyard-tests
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pyg-lib=0.4.0
  - pytorch_geometric=2.7.0
  - pytorch-cpu=2.7.1
  - numpy=2.4
  - pytest=9.1
  - pip
  - pip:
      - pycapnp==2.3.0
      - ray==2.61.0
