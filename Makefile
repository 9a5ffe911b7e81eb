PYTHON ?= python3
BIN := .venv/bin
# uv finds or fetches the Python in .python-version. Where uv is missing, any Python 3 installs it under build/.
UV := $(or $(shell command -v uv),build/uv/bin/uv)
INSTALL := $(UV) pip install --quiet --python .venv --constraint constraints.txt --editable
PARTS := audio agents builder evals configs

.PHONY: setup test lint demo bench pins

setup: .venv/installed

build/uv/bin/uv:
	$(PYTHON) -m venv build/uv
	build/uv/bin/python -m pip install --quiet uv==0.14.0

.venv/installed: pyproject.toml constraints.txt .python-version | $(UV)
	@$(BIN)/python --version 2>/dev/null | grep -qF " $$(cat .python-version)." || $(UV) venv --quiet --clear --seed
	$(INSTALL) ".[cpu,dev]"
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
	$(BIN)/python -m benchmarks.local_models "$(CORPUS)"
	$(BIN)/python -m benchmarks.render "$(CORPUS)" --peer-items $(PEER_ITEMS)
endif

.venv/bench-installed: .venv/installed
	$(INSTALL) ".[bench]"
	@touch $@

# Inspect's requirements conflict with the pins, so it has an environment of its own.
build/inspect/bin/inspect: | $(UV)
	$(UV) venv --quiet --clear build/inspect
	$(UV) pip install --quiet --python build/inspect inspect-ai==0.3.299 openai==3.77.0

# vLLM holds torch, NumPy and numba back, so it is resolved apart and left out of the pins.
pins: | $(UV)
	$(UV) pip compile --quiet pyproject.toml --all-extras >/dev/null
	$(UV) pip compile --quiet pyproject.toml $(addprefix --extra ,dev bench xtts) \
		--upgrade --no-header --no-annotate --output-file constraints.txt
