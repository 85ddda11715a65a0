# For `snakemake --sdm conda`. job.post-deploy.sh installs the library into it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
