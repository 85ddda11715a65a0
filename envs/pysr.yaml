# The last PySR whose conda-forge build carries its Julia packages, so it also runs on offline nodes.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pysr=0.16.8
  - julia=1.9.4
  - scikit-learn<1.6
