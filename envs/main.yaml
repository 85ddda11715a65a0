# The environment that `make setup` builds, for those who prefer conda: conda env create -f envs/main.yaml
name: graphlaw
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable ..[workflow]
