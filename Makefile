PYTHON ?= python3
PORT ?= 5000
BIN := .venv/bin

.PHONY: demo test lint test-lowest test-llm bench faults score train adapt lexicon

demo: .venv/.demo
	$(BIN)/flask --app demo_app db upgrade
	$(BIN)/flask --app demo_app run --port $(PORT)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# The quick tests, with each dependency at the lowest version that pyproject.toml allows.
LOWEST := .venv/lowest
SLOW := browser production test_docs.py test_readme.py cli/test_getting_started.py files/test_large.py \
	appointments/test_races.py reading/test_held_out.py reading/test_properties.py reading/test_training.py

test-lowest: .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --resolution lowest-direct --no-deps \
		--extra anthropic --extra redis --extra s3 pyproject.toml > $(LOWEST)/floors.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/floors.txt --editable '.[dev]'
	$(LOWEST)/bin/pytest -q -rfE -n 2 --dist loadfile --no-servers $(SLOW:%=--ignore=tests/%)

test-llm: .venv/.dev
	scripts/test-llm

bench: .venv/.dev
	$(BIN)/python -m benchmarks.throughput

faults: .venv/.dev
	$(BIN)/python -m benchmarks.faults

score: .venv/.dev
	$(BIN)/python -m training.score $(CORPORA)

train: .venv/.train
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m training.train $(or $(CORPORA),corpora)
	$(MAKE) adapt

adapt: .venv/.train
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m training.adapt

lexicon: .venv/.lexicon
	$(BIN)/python -m training.lexicon
	$(BIN)/python -m training.glosses

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/.demo

.venv/.train .venv/.lexicon: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
