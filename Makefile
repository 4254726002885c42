PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

ifdef SWIPL_PACK_VERSION

# pack_install runs these targets of any Makefile that it finds. The pack has nothing to build.
all check install clean distclean: ; @:

else

# $(call need,WHAT,TEST,APT_PACKAGE,BREW_PACKAGE): install what is missing, or say how to.
define need
@if ! $(2) >/dev/null 2>&1; then \
    echo "Installing $(1)"; \
    if command -v apt-get >/dev/null; then \
        root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
        $$root apt-get update -qq; \
        $$root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $(3); \
    elif command -v brew >/dev/null; then brew install $(4); fi; \
    $(2) >/dev/null 2>&1 || { \
        echo "error: $(1) is missing. Install it, then run make again:"; \
        echo "  Debian, Ubuntu:  sudo apt-get install $(3)"; \
        echo "  macOS:           brew install $(4)"; \
        exit 1; } >&2; \
fi
endef

.PHONY: help demo test test-prolog test-python benchmark lint swipl clean

help:
	@echo "make demo       install inffra in $(VENV), run the link exchange, and save its figure"
	@echo "make test       install the extras too, and run the Prolog and Python tests"
	@echo "make benchmark  run the benchmarks, or only some: make benchmark NAMES=messages"
	@echo "make lint       run ruff and mypy"
	@echo "make clean      remove $(VENV) and the demo's output"

demo: swipl $(VENV)/.core
	@rm -rf out/demo
	$(BIN)/inffra run link_exchange --arm bdi --arm paper --runs 1 --out out/demo
	@echo "The figure:" out/demo/*.png

test: test-prolog test-python

test-prolog: swipl
	@for file in tests/prolog/*.plt; do \
	    echo "$$file"; \
	    swipl -f none -p library=prolog --on-error=status --on-warning=status \
	        -g run_tests -t halt -s "$$file" </dev/null || exit 1; \
	done

test-python: swipl $(VENV)/.extras
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m pytest -n auto --dist loadfile $(TESTS)

benchmark: swipl $(VENV)/.benchmark
	@$(BIN)/python tests/benchmarks $(NAMES)

# Each scenario has a world.py of its own, so mypy must see them as parts of one package.
lint: $(VENV)/.extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict --explicit-package-bases python scenarios

swipl:
	$(call need,SWI-Prolog,swipl --version,swi-prolog-nox,swi-prolog)

$(BIN)/pip:
	$(call need,Python with venv,$(PYTHON) -c "import ensurepip",python3-venv,python)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit( \
	    "error: inffra needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12 demo")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.extras: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check $(CONSTRAINTS:%=--constraint %) \
	    --editable ".[a2a,dask,negmas,pettingzoo,spade,test]" mypy ruff
	@touch $@ $(VENV)/.core

$(VENV)/.benchmark: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[benchmark]"
	@touch $@ $(VENV)/.core

clean:
	rm -rf $(VENV) out/demo

endif
