PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# Off Linux the tests run in our image. `supaevals` goes there by itself.
ifeq ($(shell uname -s)$(SUPAEVALS_CONTAINER),Linux)
PYTEST := $(BIN)/pytest
else
PYTEST := $(BIN)/python -m supaevals.container pytest
endif

.PHONY: demo test test-slow verify verify-frontier mutants mutation-counts lint docs install lock

demo: install
	$(BIN)/supaevals run --eval resolve-dataapi-001-empty-results --experiment reference,noop --retries 0
	$(BIN)/supaevals web --out site

test: install
	$(PYTEST) -n 2 --dist loadfile -m "not slow"

test-slow: install
	$(PYTEST) -n 2 --dist loadfile -m slow

verify: install
	$(BIN)/supaevals verify --suite benchmark,regression
	$(BIN)/supaevals verify --suite frontier --seed 1 --level 1

# Several seeds at every level, which is too slow for CI.
verify-frontier: install
	$(BIN)/supaevals verify --suite frontier

# The mutants of the evals changed since SINCE, and a sample of the rest. A shallow clone has no earlier commit.
SINCE ?= $(shell git rev-parse --quiet --verify HEAD~1 || echo HEAD)
mutants: install
	$(BIN)/supaevals verify --only-mutants --suite benchmark,regression --changed-since $(SINCE)

# A survivor makes verify fail, and still belongs in the table.
mutation-counts: install
	$(BIN)/supaevals verify --only-mutants --json > .venv/mutants.json || test -s .venv/mutants.json
	$(BIN)/python -m supaevals.verify.mutants.counts .venv/mutants.json > docs/mutation-counts.md

docs: install
	$(BIN)/python -m supaevals.catalog.coverage > docs/evals.md

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --require-hashes --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

# Needs uv. Inspect is left out, because it holds other packages back. Its tests install it from pins of their own.
EXTRAS = $(filter-out inspect,$(shell $(PYTHON) -c "import tomllib; \
	print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies'])"))
lock:
	uv pip compile --quiet --universal --python-version 3.11 $(addprefix --extra=,$(EXTRAS)) --generate-hashes --no-header --no-annotate \
		--output-file requirements.lock pyproject.toml
