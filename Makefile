# Every target sets up what it needs, in .venv/ and .tools/. To choose the Python: make PYTHON=python3.13
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
OLLAMA := $(CURDIR)/.tools/ollama/bin
NODE := $(CURDIR)/.tools/node
CONDA := micromamba create --yes --quiet --channel conda-forge --prefix
PYTEST := -m pytest --numprocesses auto --maxprocesses 4

.PHONY: demo test test-processes lint lint-workflow review benchmark fuzz requirements
.PHONY: test-ollama test-ragas test-browser test-cluster test-conformance test-install test-newest test-windows

demo: .venv/installed
	$(BIN)/python demo_runner.py

test: .venv/installed
	$(BIN)/python $(PYTEST) -k "not own_processes" $(TESTS)

test-processes: .venv/installed
	$(BIN)/python $(PYTEST) -m own_processes $(TESTS)

lint: .venv/extra-dev .venv/extra-ui
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lint-workflow: .tools/actionlint
	.tools/actionlint/bin/actionlint .github/workflows/*.yml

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

test-conformance: .venv/installed .tools/node/bin/conformance
	PATH="$(NODE)/bin:$$PATH" $(BIN)/python -m pytest -m conformance tests/conformance

test-install: .venv/extra-dev
	$(BIN)/python -m pytest -m install

test-newest: .tools/newest/installed
	.tools/newest/bin/python $(PYTEST) $(TESTS)

test-windows: .tools/wine/installed
	.ci/wine demo_runner.py
	.ci/wine -m pytest $(TESTS)

# atheris has wheels for Linux only. SECONDS is for each parser.
fuzz: .venv/extra-fuzz
	$(BIN)/python -m tests.fuzz.run $(if $(SECONDS),--seconds $(SECONDS))

benchmark: .venv/extra-cluster
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.people
	$(BIN)/python -m benchmarks.cluster 500

# Pins pyproject.toml's dependencies, for every platform.
requirements: .venv/extra-dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --annotation-style line --extra test \
		--custom-compile-command "make requirements" --output-file requirements.txt pyproject.toml

.venv/installed: requirements.txt
	@$(PYTHON) -m rolefit.machine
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
	command -v ollama || $(CONDA) $(CURDIR)/$@ "ollama=0.24.0=cpu*"

# The official MCP conformance suite, which needs Node 22.
.tools/node/bin/conformance:
	$(CONDA) $(NODE) nodejs=22
	PATH="$(NODE)/bin:$$PATH" npm install --global --prefix $(NODE) --ignore-scripts --no-fund --loglevel error \
		@modelcontextprotocol/conformance@0.2.0-alpha.12

.tools/actionlint:
	$(CONDA) $(CURDIR)/$@ actionlint=1.7.12

.tools/newest/installed: requirements.txt
	test -x $(@D)/bin/python || $(CONDA) $(CURDIR)/$(@D) python=3.14 "python_abi=*=*_cp314" pip
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --root-user-action ignore --requirement $<
	touch $@

.tools/wine/installed: requirements.txt .ci/wine | .venv/extra-dev
	.ci/wine --install
	touch $@
