# Every target sets up what it needs, in .venv/ and .tools/.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
OLLAMA := $(CURDIR)/.tools/ollama/bin

.PHONY: demo test lint review test-ollama test-ragas test-browser test-cluster test-install benchmark requirements

demo: .venv/installed
	$(BIN)/python demo_runner.py

test: .venv/installed
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

lint: .venv/extra-dev .venv/extra-ui
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

review: .venv/extra-ui
	$(BIN)/python -m rolefit review

test-ollama: .venv/installed .tools/ollama
	PATH="$(OLLAMA):$$PATH" $(BIN)/python -m pytest -m "ollama and not ragas"

test-ragas: .tools/ragas/installed .tools/ollama
	PATH="$(OLLAMA):$$PATH" .tools/ragas/bin/python -m pytest -m ragas

test-browser: .venv/extra-ui .venv/extra-dev
	$(BIN)/python -m pytest -m browser

test-cluster: .venv/extra-cluster
	$(BIN)/python -m pytest -m cluster

test-install: .venv/extra-dev
	$(BIN)/python -m pytest -m install

benchmark: .venv/extra-cluster
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.people
	$(BIN)/python -m benchmarks.cluster 500

# Pins pyproject.toml's dependencies, for every platform.
requirements: .venv/extra-dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --annotation-style line --extra test \
		--custom-compile-command "make requirements" --output-file requirements.txt pyproject.toml

.venv/installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit("rolefit needs Python 3.11 or later: make PYTHON=python3.11" * (sys.version_info < (3, 11)) or 0)'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) --requirement requirements.txt
	$(PIP) --no-deps --editable .
	touch $@

.venv/extra-%: .venv/installed pyproject.toml
	$(PIP) --editable ".[$*]"
	touch $@

# ragas needs an older jiter than requirements.txt pins, so it gets an environment of its own.
.tools/ragas/installed: pyproject.toml
	test -x .tools/ragas/bin/python || $(PYTHON) -m venv .tools/ragas
	.tools/ragas/bin/python -m pip install --quiet --disable-pip-version-check --editable ".[ragas,test]"
	touch $@

# The tests use the ollama on the PATH, or else conda-forge's.
.tools/ollama:
	@command -v ollama || command -v micromamba || { echo "Install Ollama or micromamba first." >&2; exit 1; }
	command -v ollama || micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge "ollama=0.24.0=cpu*"
