# Wraps the files that conda.py has staged, which also sets the variables.
package:
  name: hopyard
  version: ${{ version }}

build:
  string: py${{ python | version_to_buildstring }}_0
  script: cp -a "${{ staged }}/." "$PREFIX"
  dynamic_linking:
    binary_relocation: false

requirements:
  run:
    - __glibc >=${{ glibc }}
    - libgcc >=16
    - libstdcxx >=16
    - numpy >=2
    - python ${{ python }}.*
    - python_abi ${{ python }}.* *_cp${{ python | version_to_buildstring }}

about:
  summary: An embedded graph database for graph machine learning
