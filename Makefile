PYTHON ?= python3
BIN := .venv/bin
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

# A .venv that uv made has no pip. On an Intel Mac, only older releases of numba come ready built.
define INSTALL
@$(BIN)/python -c 'import pip' 2>/dev/null || $(BIN)/python -m ensurepip
$(BIN)/python -m pip install --quiet --prefer-binary
endef

# Scanorama is left out because installing it needs a C++ compiler. CI adds it.
TEST_EXTRAS ?= dev,scvi,fastmnn,dask,pretrained

DEMO_DATASETS := pancreas-human pancreas-mouse
DEMO_METHODS := pca harmony combat control-random control-shuffled

.PHONY: demo test lint reference

demo: .venv/installed
	$(BIN)/bench run embedding --results _demo/results \
		$(DEMO_DATASETS:%=--dataset %) $(DEMO_METHODS:%=--method %)
	$(BIN)/bench rank --results _demo/results
	$(BIN)/bench site --results _demo/results --out _demo/site

test: .venv/installed-$(TEST_EXTRAS)
	$(BIN)/pytest

lint: .venv/installed-$(TEST_EXTRAS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/mkdocs build --strict

reference: .venv/installed
	$(BIN)/python scripts/reference.py

# A .venv is made again if its Python is too old, or no longer there.
ifneq ($(shell $(BIN)/python $(IS_NEW_ENOUGH) 2>/dev/null && echo yes),yes)
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	@$(PYTHON) $(IS_NEW_ENOUGH) 2>/dev/null || { \
		echo "Cellboard needs Python 3.11 or later, and $(PYTHON) is older or missing." >&2; \
		echo "Name a newer one, as in: make $(or $(MAKECMDGOALS),demo) PYTHON=python3.12" >&2; \
		exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml .venv/pyvenv.cfg
	$(INSTALL) --editable .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(INSTALL) --constraint constraints.txt --editable ".[$*]"
	touch $@ .venv/installed
