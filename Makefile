PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint screenshot

run: .venv/ready
	$(BIN)/fmgui $(ARGS)

test: .venv/ready
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

screenshot: .venv/ready
	$(BIN)/python -m tests.screenshot docs/screenshot.png

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
