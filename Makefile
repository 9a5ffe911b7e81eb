PYTHON ?= python3
BIN := .venv/bin
PARTS := audio agents builder evals configs

.PHONY: setup test lint demo bench pins

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kspeech needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[cpu,dev]"
	@touch $@

test: setup
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy does not follow the package-dir table, so it reads the installed layout, made of links.
	@rm -rf build/typecheck/kspeech && mkdir -p build/typecheck/kspeech
	@cd build/typecheck/kspeech && ln -s ../../../kspeech/* $(addprefix ../../../,$(PARTS)) .
	cd build/typecheck && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p kspeech

demo: setup
	$(BIN)/kspeech demo

# The pins are whatever a fresh resolution of the CPU and development extras gives.
pins:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --editable ".[cpu,dev]"
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt
