# The Python module. `make` puts it in build/lib/python3/dist-packages, where it finds the shared library as it does
# once installed.
.PHONY: lint-python

PYTHON := /usr/bin/python3
PACKAGES_test += python3 python3-numpy python3-sklearn python3-matplotlib
PACKAGES_lint += flake8 mypy

PUBLIC_HEADERS += sim/python/binding.h
build/exports.map: sim/python/binding.h

PYTHON_SOURCES := $(call require,sim/python/dmnn/*.py sim/python/dmnn/py.typed)
all: $(PYTHON_SOURCES:sim/python/%=build/lib/python3/dist-packages/%)
build/lib/python3/dist-packages/%: sim/python/%
	@install -D -m 644 $< $@

# Debian's Python searches lib/python3 under /usr, but lib/python3.N under /usr/local.
PYTHON_NAME = $(or $(if $(filter /usr/local,$(PREFIX:/=)),$(notdir $(realpath $(PYTHON)))),python3)

lint: lint-python
lint-python: PYTHON_FILES = $(shell find sim testbench docs -name '*.py')
lint-python: packages
	@$(PYTHON) -m flake8 --max-line-length 120 $(PYTHON_FILES)
	@MYPYPATH=sim/python $(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir build/mypy $(PYTHON_FILES)
