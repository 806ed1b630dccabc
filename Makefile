# Every target sets up what it needs in .venv. `make demo MODEL=rules` needs no torch.
MODEL ?= local
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
RUNTIME := .venv/has-$(if $(filter local%,$(MODEL)),local,base)

.PHONY: demo up test lint setup

demo: $(RUNTIME)
	$(BIN)/nordlicht demo --model $(MODEL)

up: $(RUNTIME)
	$(BIN)/nordlicht up --model $(MODEL)

test: setup
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/has-dev

EXTRAS_local := [local]
EXTRAS_dev := [local,postgres,otel,dev]

.venv/has-%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".$(EXTRAS_$*)"
	@echo installed > $@

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.version_info < (3, 11) and sys.exit('Python 3.11 or later is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
