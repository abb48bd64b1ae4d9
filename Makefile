PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed
COMPILED := .venv/compiled

.PHONY: run test lint fuzz bench install system-packages

run: $(COMPILED)
	$(BIN)/d2p explore $(ARGS)

# Three test processes fill two cores, since many tests wait for a browser or a child.
test:
	@$(MAKE) --no-print-directory --jobs 2 system-packages $(COMPILED) lint
	$(BIN)/pytest --numprocesses 3 --dist loadfile $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

fuzz: $(COMPILED)
	$(BIN)/pytest tests/test_fuzzing.py --hypothesis-profile long $(ARGS)

bench: $(COMPILED) system-packages
	$(BIN)/python -m scripts.speed.features
	$(BIN)/python -m scripts.speed.clicks

install: $(COMPILED)

.venv/pyvenv.cfg: .python-version
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' || { echo "D2P needs Python 3.14 or later. Name yours, as in: make run PYTHON=python3"; exit 1; }
	$(PYTHON) -m venv --clear .venv

$(INSTALLED): .venv/pyvenv.cfg requirements.txt pyproject.toml
	@echo "Installing the pinned requirements into .venv"
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	touch $@

$(COMPILED): $(INSTALLED)
	$(BIN)/python -m compileall -q d2p explorer
	for planner in auto mcts dream; do $(BIN)/d2p prove examples/puzzles/socrates --planner $$planner > /dev/null || exit; done
	touch $@

system-packages:
	@missing="$$(command -v swipl > /dev/null || echo swi-prolog-nox) $$(command -v chromium > /dev/null || echo chromium) $$(kpsewhich tikz.sty > /dev/null 2>&1 || echo texlive-pictures) $$(command -v why3 > /dev/null || echo why3)"; \
	if [ -n "$$(echo $$missing)" ]; then \
		echo "The tests need Debian packages that are missing. Installing:" $$missing; \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && \
		$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $$missing; \
	fi
