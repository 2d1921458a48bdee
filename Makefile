PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint

demo: .venv/installed
	mkdir -p demo
	$(BIN)/autoalign align examples/films.ttl examples/movies.ttl -o demo/links.tsv --report demo/report.html --save demo/run
	$(BIN)/autoalign evaluate demo/links.tsv examples/gold.tsv

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# PyTorch goes first, so that a CPU build is taken wherever pip is set up to offer one.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) $(shell grep '^torch==' constraints.txt)
	$(PIP) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) -e '.[dev]'
	touch $@
