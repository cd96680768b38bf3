# PYTHON must be 3.11 to 3.13: make demo PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist worksteal -rs

.PHONY: demo test test-all lint install

demo: install
	exec $(BIN)/lab demo $(ARGS)

test: install
	$(PYTEST) -m "not slow" $(ARGS)

# What `make test` leaves out: whole notebooks, experiments, torchrun and the browser.
test-all: install
	$(PYTEST) -m slow $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@test -x $(BIN)/pip || $(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info[:2] <= (3, 13) else \
		"Embedding Lab needs Python 3.11 to 3.13, and this is %s. Name one: make PYTHON=python3.12" % sys.version.split()[0])'
	@SYSTEM_VERSION_COMPAT=0 $(firstword $(wildcard $(BIN)/python) $(PYTHON)) -c 'import platform, sys; mac, chip = platform.mac_ver()[0], platform.machine(); \
		sys.exit(None if not mac or (chip == "arm64" and int(mac.split(".")[0]) >= 14) else \
		"On a Mac, Embedding Lab needs Apple silicon and macOS 14 or later: its PyTorch has no build for Intel Macs or macOS 13. This Python is for %s, on macOS %s." % (chip, mac))'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -c constraints.txt -e ".[dev]"
	touch $@
