# Every target sets up what it needs in .venv. `make demo MODEL=rules` needs no torch.
MODEL ?= local
WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(WINDOWS),python,python3)
BIN := .venv/$(if $(WINDOWS),Scripts,bin)
RUNTIME := .venv/has-$(if $(filter local%,$(MODEL)),local,base)

.PHONY: demo up test lint setup

demo: $(RUNTIME)
	"$(BIN)/nordlicht" demo --model $(MODEL)

up: $(RUNTIME)
	"$(BIN)/nordlicht" up --model $(MODEL)

test: setup
	"$(BIN)/pytest" -n 3 --dist loadfile --no-loadscope-reorder

lint: setup
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

setup: .venv/has-dev

EXTRAS_local := [local]
EXTRAS_dev := [local,postgres,otel,dev]

.venv/has-%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	"$(BIN)/python" -m pip install --constraint constraints.txt --editable ".$(EXTRAS_$*)"
	@echo installed > $@

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.version_info[:2] in [(3, n) for n in range(11, 15)] or sys.exit('The pinned packages need Python 3.11 to 3.14: make PYTHON=python3.14')"
	@$(PYTHON) -c "import sys, sysconfig; sysconfig.get_platform() in ('win32', 'win-arm64') and sys.exit('On Windows the packages need Python for x64, which also runs on ARM.')"
	$(PYTHON) -m venv .venv
