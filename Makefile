# `make demo` and `make test` set up all that they need in .venv.
PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0

.PHONY: demo test lint lowest clean

demo: .venv/.reading
	@mkdir -p build
	$(BIN)/python -m inkread.demo build/demo.json
	$(BIN)/inkread read build/demo.json --no-profile -o build/demo.html --force
	$(BIN)/inkread read build/demo.json --no-profile
	@echo "Open build/demo.html to see the ink, which is made up, with its reading."

test: lint
	$(BIN)/pytest

lint: .venv/.testing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The tests that lean most on libraries, with the lowest versions that pyproject.toml allows.
LOWEST := build/lowest
LOWEST_TESTS := camera_data export formats hints pictures search server stored symbols text_files
# Not the slow fuzzing, the tests that need ALTO's schema or PyTorch, or the one whose picture of noise
# is at the edge of what is taken for writing, where OpenCV's rounding decides.
LOWEST_ONLY := not (no_request_makes or alto_is_valid or training_goes_on or pictures_without_writing)
# `packaging` is left free, since rmscene, which the tests use, needs an old one.
lowest: .venv/.testing
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct pyproject.toml \
		--extra cluster --extra supernote --no-emit-package packaging -o $(LOWEST)/versions.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) -r $(LOWEST)/versions.txt -e ".[test]"
	NUMBA_CACHE_DIR="$(CURDIR)/$(LOWEST)/numba" $(LOWEST)/bin/pytest -k "$(LOWEST_ONLY)" \
		$(LOWEST_TESTS:%=tests/test_%.py)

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
