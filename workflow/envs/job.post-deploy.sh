#!/usr/bin/env bash
set -euo pipefail
pip install --quiet --constraint envs/constraints.txt --editable '.[workflow]'
