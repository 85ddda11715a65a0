# A peer, for benchmarks/peers.py only.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - pip:
      - nd2py==3.4.1
