# Ladybug, the maintained Kùzu, as a benchmark peer.
name: ladybug
channels:
  - conda-forge
dependencies:
  - python=3.11
  - numpy=2.4
  # Its fastest way in and out for many rows.
  - pyarrow-core=25.0
  - pip
  - pip:
      - ladybug==0.24.1
