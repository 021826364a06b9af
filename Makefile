# Each target does all its own set-up, in .venv. Needs Python 3.11 or later, git and make.
PYTHON ?= python3
VENV ?= .venv
# `make run` installs from the ranges in pyproject.toml, and every other target from these pins.
# Where they have no wheels: make test PINS=
PINS ?= constraints.txt
BIN := $(VENV)/bin
RUNNABLE := $(VENV)/.runnable
READY := $(VENV)/.installed
BUNDLING := $(VENV)/.bundling
# The newest release of a package may have no wheel for this system, and would then be compiled.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary
LIBRARIES := -m bandit_gui.app.install_libraries
PROVE := xvfb-run -a -s "-noreset -screen 0 1600x1000x24" $(BIN)/python .ci/drive_bundle.py

.PHONY: run test test-windows quick lint bench soak screenshots pins clean
.PHONY: bundle prove-bundle bundle-windows prove-bundle-windows

run: $(RUNNABLE)
	@$(BIN)/python $(LIBRARIES) --window
	@$(BIN)/python main.py $(ARGS)

test: $(READY)
	@$(BIN)/python $(LIBRARIES) --check
	$(BIN)/python -m pytest $(or $(ARGS),-n auto --maxprocesses 4)

# The tests on Windows Python, under Wine. tools/wine.sh says what it needs.
test-windows:
	tools/wine.sh python -m pytest $(or $(ARGS),-n auto --maxprocesses 4)

quick: $(READY)
	@$(BIN)/python $(LIBRARIES) --check
	$(BIN)/python -m pytest -m "not slow" $(or $(ARGS),-n auto --maxprocesses 4)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# One area alone: make bench AREA=window
# Few laptops have AVX-512, so Numba and NumPy are kept to AVX2.
ifneq ($(shell grep -s -m1 avx512f /proc/cpuinfo),)
bench: export NUMBA_CPU_NAME = x86-64-v3
bench: export NUMBA_CPU_FEATURES =
bench: export NPY_DISABLE_CPU_FEATURES = X86_V4 AVX512_ICL AVX512_SPR
endif
bench: $(READY)
	@$(BIN)/python $(LIBRARIES) --check
	@status=0; for script in tests/benchmarks/bench_$(or $(AREA),*).py; do \
		echo "== $$script"; $(BIN)/python $$script || status=1; \
	done; exit $$status

# The long trials. A shorter walk: make soak ARGS="--actions 5000 --seed 2"
soak: $(READY)
	@$(BIN)/python $(LIBRARIES) --check
	$(BIN)/python tests/soak/fuzz.py
	$(BIN)/python -m pytest tests/core -m hypothesis --hypothesis-profile long -n auto
	$(BIN)/python tests/soak/kill.py
	$(BIN)/python tests/soak/walk.py $(ARGS)

screenshots: $(READY)
	@$(BIN)/python $(LIBRARIES) --check
	$(BIN)/python docs/screenshots.py $(ARGS)

# A download that needs no Python, in dist/. docs/installing.md says what the other three need.
bundle: $(BUNDLING)
	@env -u QT_QPA_PLATFORM -u WAYLAND_DISPLAY -u XDG_SESSION_TYPE $(BIN)/python $(LIBRARIES) --window
	$(BIN)/python tools/bundle.py

prove-bundle: $(BUNDLING)
	$(PROVE) $$(ls -t dist/*.tar.gz | head -1) $(ARGS)

bundle-windows prove-bundle-windows: export BANDIT_WINE_PACKAGES = pyinstaller
bundle-windows:
	tools/wine.sh python tools/bundle.py

prove-bundle-windows: $(BUNDLING)
	tools/wine.sh
	$(PROVE) $$(ls -t dist/*.zip | head -1) --wine $(or $(BANDIT_WINE),build/wine) $(ARGS)

# Pin what is installed now, after changing or upgrading a dependency.
pins: $(BUNDLING)
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

clean:
	rm -rf $(VENV) dist build/bundle-* .*_cache .hypothesis

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Bandit Arcade needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || PYTHONPATH=core $(PYTHON) $(LIBRARIES) \
		$$($(PYTHON) -c 'import sys; print("python3.%d-venv" % sys.version_info.minor)')
	@$(PYTHON) -m venv $(VENV) || { \
		echo "Python could not make a virtual environment. On Debian and Ubuntu:"; \
		echo "  sudo apt-get install python3-venv"; exit 1; }

$(RUNNABLE): pyproject.toml | $(BIN)/pip
	@echo "Installing into $(VENV). This happens once, and takes a minute or two."
	@$(INSTALL) -e .
	@touch $@

$(READY): pyproject.toml $(PINS) | $(BIN)/pip
	@echo "Installing the development tools into $(VENV). This takes a minute or two."
	@$(INSTALL) $(addprefix -c ,$(PINS)) -e '.[dev]'
	@touch $@ $(RUNNABLE)

$(BUNDLING): pyproject.toml $(PINS) | $(BIN)/pip
	@echo "Installing PyInstaller into $(VENV)."
	@$(INSTALL) $(addprefix -c ,$(PINS)) -e '.[bundle]'
	@touch $@ $(RUNNABLE)
