# `make demo` and `make test` set up all that they need in .venv.
PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0

.PHONY: demo test lint clean

demo: .venv/.reading
	@mkdir -p build
	$(BIN)/python -m inkread.demo build/demo.json
	$(BIN)/inkread read build/demo.json --no-profile -o build/demo.html
	$(BIN)/inkread read build/demo.json --no-profile
	@echo "Open build/demo.html to see the ink, which is made up, with its reading."

test: lint
	$(BIN)/pytest

lint: .venv/.testing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Optional: with PyTorch, `make test` also runs the tests of training and of effort="best".
.PHONY: torch
torch: .venv/.testing
	$(BIN)/pip install --quiet $(TORCH) -e ".[train,best]"

clean:
	rm -rf .venv build

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.reading: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e .
	@touch $@

.venv/.testing: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e ".[test,cluster,supernote]"
	@touch $@
