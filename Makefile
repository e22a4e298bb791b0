PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
# Compiling all of a package is much of its install, so Python compiles and keeps what it imports.
INSTALL := $(PIP) install --no-compile
unexport PYTHONDONTWRITEBYTECODE
CPP := $(shell find cpp bindings -name '*.cpp' -o -name '*.hpp')
BOX2D_PY := $(abspath $(VENV))/box2d-py
export PATH := $(BIN):$(PATH)

.PHONY: dependencies tools build demo gallery bench figures parity lint format
.PHONY: test test-long test-pairs test-crowds test-box2d-py test-viewer test-examples test-wheel test-installs test-asan test-tsan

build: $(VENV)/.built

dependencies: $(VENV)/.dependencies

# All else that the checks of .ci/run install. It needs no build, so it can run beside one.
tools: $(BOX2D_PY)/Box2D $(addprefix $(VENV)/.group-,lint examples wheel)

demo: build
	$(BIN)/pixelcore run campfire -o campfire.gif

test: build
	$(BIN)/python -c 'import Box2D' 2>/dev/null || $(MAKE) $(BOX2D_PY)/Box2D
	$(BIN)/python -c 'import Box2D' 2>/dev/null || export PYTHONPATH=$(BOX2D_PY); $(BIN)/pytest -n auto --dist worksteal

# The long forms of the slowest tests.
test-long: build
	LONG_TESTS=1 $(BIN)/pytest -n auto $$(grep -rl --include='test_*.py' by_length tests)

# Every pair of features again, on other seeds, for longer and with every check on every tick.
test-pairs: build
	PAIR_SEEDS=$(or $(SEEDS),1-5) $(BIN)/pytest -n auto tests/promises/test_pairs.py

# Many features at once, with futures that are undone. These seeds make over 200,000 calls.
test-crowds: build
	CROWD_SEEDS=$(or $(SEEDS),100-159) $(BIN)/pytest -n auto tests/promises/test_crowds.py

# The physics tests again, on Box2D 2 as Gymnasium's users build it.
test-box2d-py: build $(BOX2D_PY)/Box2D
	PYTHONPATH=$(BOX2D_PY) $(BIN)/pytest -n auto tests/systems/physics

# A real window, driven by real events. It needs Xvfb, xdotool and Mesa, as .ci/run installs them.
test-viewer: build
	$(BIN)/pytest -m viewer

test-examples: build $(VENV)/.group-examples
	$(BIN)/pytest -m examples

# It reuses the objects of the build. Running without AVX2 needs qemu-user.
test-wheel: build $(VENV)/.group-wheel
	.ci/check-install wheel -Cbuild-dir=$(VENV)/build

# These need qemu-user and g++-aarch64-linux-gnu, and `compile-arm` needs Clang too.
.PHONY: test-arm count-arm compile-arm
WITH_BUILD := PIXELCORE_BUILD=$(VENV)/build PYTHONPATH=tests:$(PYTHONPATH) $(BIN)/python
test-arm: build
	$(WITH_BUILD) -m pytest -m emulated tests/processors
count-arm: build
	@$(WITH_BUILD) -m processors.count_instructions
compile-arm: build
	$(WITH_BUILD) -m processors.compile_for_arm
# The wheel is built in the folder whose objects `test-arm` links, so the two must take turns.
test-wheel: | $(filter test-arm,$(MAKECMDGOALS))

test-installs: test-wheel
	.ci/check-install sdist
	.ci/check-install git

# The parity scenes that are left out spend their time in the twins, and not in the kernels.
SANITIZED := api/test_world.py api/batches/test_same_as_lone_worlds.py diorama/test_parity.py diorama/test_bindings.py rendering \
	runtime/streaming/test_landscape.py $(addprefix systems/, \
	air/test_air_state.py automaton/test_chemistry.py automaton/test_deep_pools.py automaton/test_parity.py \
	automaton/test_parity_of_invented_materials.py bodies/test_chemistry.py bodies/test_cycle.py \
	bodies/test_kernel_checks.py fluids/test_calls.py fluids/test_field_state.py \
	geometry/test_geometry_parity.py hand/test_hand_parity.py joints/test_bad_input.py \
	machines/test_machines_parity.py physics/test_real_outlines.py physics/test_snapshots.py \
	recipes/test_recipe_parity.py)

test-asan: build
	.ci/sanitize address,undefined $(SANITIZED:%=tests/%) \
		-k 'not (sleeping_changes or test_parity.py and (fluids or fires or everything or quiet))'

test-tsan: build
	.ci/sanitize thread tests/systems/automaton/test_parity.py tests/runtime/test_processes.py \
		tests/systems/automaton/test_parity_of_invented_materials.py tests/rendering/test_light.py \
		tests/systems/fluids/test_fluid_parity.py tests/systems/air/test_air_state.py \
		tests/api/batches/test_same_as_lone_worlds.py tests/systems/bodies/test_world_parity.py \
		tests/systems/physics/test_snapshots.py tests/runtime/history/test_keyframes.py \
		-k 'thread_count_matches_the_reference or other_threads or between_threads or any_number_of_threads or sleeping or threads_share or threads_and or take_turns or invented or twin_lights'

BENCHMARKS = $(or $(ONLY:%=bench/test_%.py),bench)

bench: build $(VENV)/.powderworld
	$(BIN)/pytest --quiet $(BENCHMARKS)

# The same, and each table replaces its old self in the README or the docs.
figures: build $(VENV)/.powderworld
	$(BIN)/pytest --quiet --write-docs $(BENCHMARKS)

gallery: build
	$(BIN)/python docs/images/make_gallery.py
	PYTHONPATH=tests $(BIN)/python docs/images/make_column_plot.py

parity: build
	$(BIN)/pytest -n auto -m parity

lint: build $(VENV)/.group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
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
	$(INSTALL) --group $*
	touch $@

# Powderworld's own requirements are a training stack that its simulation does not use.
$(VENV)/.powderworld: $(VENV)/.group-bench
	$(PIP) install --no-deps powderworld==1.0.0
	touch $@

# Apart from our own build, so that one with no wheel can be built in isolation.
$(VENV)/.dependencies: pyproject.toml $(VENV)/.created
	$(BIN)/python -c 'import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
		< pyproject.toml > $@.txt
	$(INSTALL) --requirement $@.txt --group build --group test
	touch $@

$(VENV)/.built: $(CPP) CMakeLists.txt $(VENV)/.dependencies
	$(PIP) install --no-deps --no-build-isolation --editable . \
		-Cbuild-dir=$(VENV)/build -Ccmake.define.PIXELCORE_WERROR=ON \
		-Ccmake.define.CMAKE_CXX_COMPILER_LAUNCHER=$(shell command -v ccache)
	touch $@

# In a folder of its own, since its module has the same name as the wheel's.
# Debugging symbols would only lengthen its build.
$(BOX2D_PY)/Box2D: | $(VENV)/.group-swig
	CPPFLAGS=-g0 $(PIP) install --no-build-isolation --no-binary box2d-py --target $(BOX2D_PY) box2d-py==2.3.8
