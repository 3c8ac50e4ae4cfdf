PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# The product alone, and the product with the tools that develop it.
INSTALLED = $(VENV)/.installed
READY = $(VENV)/.ready
# The end-to-end tests that install from a package index.
INSTALLING = tests/e2e/test_packaging.py tests/e2e/test_packers.py

.PHONY: test demo lint e2e windows bench fuzz redaction generate samples

test: $(READY)
	$(BIN)/pytest -q -n auto --dist worksteal

demo: $(INSTALLED)
	@$(BIN)/python -m scripts.demo

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/mypy --strict --platform win32 src
	$(BIN)/lint-imports

e2e: $(READY) .clients/.ready
	scripts/loopback-only $(BIN)/pytest -q -m e2e $(addprefix --ignore ,$(INSTALLING)) tests/e2e
	$(BIN)/pytest -q -m e2e $(INSTALLING)

windows: $(READY) .windows/.ready
	VENV=$(VENV) scripts/windows test $(TESTS)

bench: $(READY) .clients/.ready
	$(BIN)/python -m scripts.bench

fuzz: $(READY)
	$(BIN)/pip install --quiet --group fuzz
	for parser in board tasks payload handoff config transcript activity report redaction; do \
		$(BIN)/python -m scripts.fuzz $$parser || exit; \
	done

redaction: $(READY)
	$(BIN)/python -m scripts.measure_redaction $(PROSE)

generate: $(READY)
	$(BIN)/python -m scripts.generate

samples: $(READY)
	$(BIN)/python -m scripts.samples

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -e .
	touch $@

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet "pip>=25.1"
	$(BIN)/pip install --quiet --group dev -e .
	touch $(INSTALLED) $@

.windows/.ready: pyproject.toml scripts/windows | $(READY)
	VENV=$(VENV) scripts/windows install
	touch $@

.clients/.ready: tests/e2e/clients.txt
	while read -r name package; do \
		npm install --silent --no-audit --no-fund --prefix .clients/$$name $$package </dev/null || exit; \
	done < $<
	touch $@
