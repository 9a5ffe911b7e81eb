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

# CORPUS is a Korean Common Voice folder with a metadata.csv. PEER_ITEMS shortens the slowest peer, openai-whisper.
CORPUS ?= $(wildcard $(or $(KSPEECH_TEST_DATA),../shared/data)/common_voice_ko)
PEER_ITEMS ?= 100

bench: .venv/bench-installed build/inspect/bin/inspect
	$(BIN)/python -m benchmarks.served --inspect build/inspect/bin/inspect
	$(BIN)/python -m benchmarks.repeated_eval
ifeq ($(CORPUS),)
	@echo "The other benchmarks need real speech: make bench CORPUS=a_korean_corpus_folder"
else
	$(BIN)/python -m benchmarks.repeat "$(CORPUS)"
	$(BIN)/python -m benchmarks.kmmau "$(CORPUS)"
	$(BIN)/python -m benchmarks.local_models "$(CORPUS)"
	$(BIN)/python -m benchmarks.render "$(CORPUS)" --peer-items $(PEER_ITEMS)
endif

.venv/bench-installed: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[bench]"
	@touch $@

# Inspect's requirements conflict with the pins, so it has an environment of its own.
build/inspect/bin/inspect:
	$(PYTHON) -m venv build/inspect
	build/inspect/bin/python -m pip install --quiet inspect-ai==0.3.299 openai==3.77.0

# The pins are whatever a fresh resolution of the CPU and development extras gives.
pins:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --editable ".[cpu,dev]"
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt
