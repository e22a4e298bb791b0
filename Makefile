PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
CPP := $(shell find cpp bindings -name '*.cpp' -o -name '*.hpp')
export PATH := $(BIN):$(PATH)

.PHONY: build test parity lint format

build: $(VENV)/.built

test: build
	$(BIN)/pytest -n auto

parity: build
	$(BIN)/pytest -n auto -m parity

lint: build $(VENV)/.group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@$(BIN)/clang-format --dry-run --Werror $(CPP)

format: $(VENV)/.group-lint
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	@$(BIN)/clang-format -i $(CPP)

$(VENV)/.created:
	$(PYTHON) -m venv $(VENV)
	$(PIP) install 'pip>=25.1'
	touch $@

$(VENV)/.group-%: pyproject.toml $(VENV)/.created
	$(PIP) install --group $*
	touch $@

$(VENV)/.built: $(CPP) CMakeLists.txt $(VENV)/.group-build $(VENV)/.group-test
	$(PIP) install --no-build-isolation --editable . \
		-Cbuild-dir=$(VENV)/build -Ccmake.define.PIXELCORE_WERROR=ON
	touch $@
