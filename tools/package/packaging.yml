# What `./dev package` needs beside the build's own environment.
name: hopyard-packaging
channels:
  - conda-forge
dependencies:
  - python=3.11
  - patchelf=0.19
  - rattler-build=0.63
  - scikit-build-core=1.1
  - wheel=0.48
