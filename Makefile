PYTHON ?= python3
IN_VENV := $(PYTHON) .ci/in_venv.py

# The rest takes too long under Wine, where each child process costs about a second.
WINDOWS_TESTS := tests/test_platforms.py tests/running/test_survival.py tests/running/test_pool.py

.PHONY: run test test-windows lint screenshots

run:
	$(IN_VENV) fmgui $(ARGS)

test:
	$(IN_VENV) pytest -n auto $(ARGS)

test-windows:
	$(IN_VENV) fmgui --version
	.ci/wine -m pytest $(or $(ARGS),$(WINDOWS_TESTS))

lint:
	$(IN_VENV) ruff check .
	$(IN_VENV) ruff format --check .
	$(IN_VENV) mypy
	.venv/bin/lint-imports

screenshots:
	$(IN_VENV) tests.screenshots docs/images
