PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LINKBENCH := $(BIN)/linkbench

.PHONY: demo test tables reproduce bench

demo: $(VENV)/.base
	$(LINKBENCH) run configs/quick.yaml

test: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

# FAST=0 tries every λ on every split.
tables: $(VENV)/.base
	$(LINKBENCH) run configs/undirected.yaml $(if $(filter 0,$(FAST)),--no-fast)
	$(LINKBENCH) run configs/directed.yaml $(if $(filter 0,$(FAST)),--no-fast)
	$(LINKBENCH) report results/undirected
	$(LINKBENCH) report results/directed

# The bundled networks of under 150 nodes and, given a mirror, two that Table 4 also has.
UNDIRECTED := karate,dolphin,bup,worldadj
DIRECTED := polbooks$(if $(LINKBENCH_MIRROR),$(shell echo ,bison,gramdry))

reproduce: $(VENV)/.base
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	$(LINKBENCH) run configs/directed.yaml --networks $(DIRECTED) --out $$scratch/d >/dev/null && \
	$(LINKBENCH) verify $$scratch/d && \
	$(LINKBENCH) verify $$scratch/d --against results/directed && \
	$(LINKBENCH) run configs/undirected.yaml --networks $(UNDIRECTED) --out $$scratch/u >/dev/null && \
	$(LINKBENCH) verify $$scratch/u --against results/undirected && \
	$(LINKBENCH) run configs/beyond-uniform.yaml --networks celegans --out $$scratch/s >/dev/null && \
	$(LINKBENCH) verify $$scratch/s --against results/beyond-uniform

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@ $(VENV)/.base
