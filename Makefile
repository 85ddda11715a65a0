PYTHON ?= python3
CORES ?= all
PRESET ?= quick
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
BIN := .venv/bin

.PHONY: setup run test prefetch lint pysr nd2py peers test-pysr test-workflow

setup: .venv/installed

.venv/installed: pyproject.toml envs/constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable '.[dev]'
	touch $@

run: setup
	$(BIN)/snakemake --cores $(CORES) --quiet rules host reason --config preset=$(PRESET)
	@cat results/$(PRESET)/sr/summary.txt
	@if [ -f results/$(PRESET)/isgr/nbody.md ]; then echo; cat results/$(PRESET)/isgr/nbody.md; fi
	@printf '\nFigures and their tables:\n'; ls results/$(PRESET)/sr/fig[45].*
	@echo "Each run's law.json and search trace: results/$(PRESET)/sr/runs/"

test: setup
	$(BIN)/pytest --quiet --numprocesses 2

prefetch: setup $(if $(filter quick,$(PRESET)),,pysr)
	$(BIN)/snakemake --cores 2 prefetch --config preset=$(PRESET) $(CONFIG)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

pysr: .venv/pysr/installed

.venv/pysr/installed: envs/pysr.yaml | setup
	@test -n "$(CONDA)" || { echo "PySR comes from conda-forge: install micromamba, mamba or conda first" >&2; exit 1; }
	rm -rf .venv/pysr
	$(CONDA) env create --quiet --yes --prefix $(CURDIR)/.venv/pysr --file envs/pysr.yaml
	GRAPHLAW_PYSR=.venv/pysr $(BIN)/python -c "from graphlaw.symbolic.pysr_process import precompile; precompile()"
	touch $@

nd2py: .venv/nd2py/installed

.venv/nd2py/installed: envs/nd2py.yaml | setup
	$(CONDA) env create --quiet --yes --prefix $(CURDIR)/.venv/nd2py --file envs/nd2py.yaml
	touch $@

peers: setup
	$(BIN)/pip install --quiet --constraint envs/constraints.txt --editable '.[peers]'

test-pysr: pysr
	$(BIN)/pytest --quiet -m pysr

test-workflow: setup
	$(BIN)/pytest --quiet -m everything
