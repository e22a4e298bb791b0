PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
CPP := $(shell find cpp bindings -name '*.cpp' -o -name '*.hpp')
BOX2D_PY := $(abspath $(VENV))/box2d-py
export PATH := $(BIN):$(PATH)

.PHONY: test-viewer gallery
.PHONY: build demo test test-box2d-py parity lint format

build: $(VENV)/.built

demo: build
	$(BIN)/pixelcore run campfire -o campfire.gif

test: build
	$(BIN)/python -c 'import Box2D' 2>/dev/null || $(MAKE) $(BOX2D_PY)/Box2D
	$(BIN)/python -c 'import Box2D' 2>/dev/null || export PYTHONPATH=$(BOX2D_PY); $(BIN)/pytest -n auto

# The physics tests again, on Box2D 2 as Gymnasium's users build it.
test-box2d-py: build $(BOX2D_PY)/Box2D
	PYTHONPATH=$(BOX2D_PY) $(BIN)/pytest -n auto tests/physics

# A real window, driven by real events. It needs Xvfb, xdotool and Mesa, as .ci/run installs them.
test-viewer: build
	$(BIN)/pytest -m viewer

gallery: build
	$(BIN)/python docs/images/make_gallery.py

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
		-Cbuild-dir=$(VENV)/build -Ccmake.define.PIXELCORE_WERROR=ON \
		-Ccmake.define.CMAKE_CXX_COMPILER_LAUNCHER=$(shell command -v ccache)
	touch $@

# In a folder of its own, since its module has the same name as the wheel's.
$(BOX2D_PY)/Box2D: | $(VENV)/.group-swig
	$(PIP) install --no-build-isolation --no-binary box2d-py --target $(BOX2D_PY) box2d-py==2.3.8
