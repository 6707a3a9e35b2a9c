PYTHON ?= python3
BIN := .venv/bin
CORPUS ?= ../shared/corpus
INSTALLED := .venv/.installed

.PHONY: demo portal test test-services expectations accuracy bench bench-quick lint setup browser

demo: setup
	$(BIN)/scrapy crawl topk -O lists.jsonl -s TOPK_PRINT=tables

portal: setup
	$(BIN)/topkcrawl serve --demo

test: setup
	$(BIN)/pytest -n auto --dist loadgroup --ignore=tests/services -m "not slow"

# Slower: these wait out time limits, start real servers, and install into new environments.
test-services: setup
	$(BIN)/pytest -n auto --dist loadgroup --ignore=tests/services -m slow
	$(BIN)/pytest tests/services

# Rewrites the JSON beside each page in tests/pages whose result has changed. Review the diff.
expectations: setup
	$(BIN)/pytest -q tests/pages --rewrite
	@git status --short tests/pages

# Fails when a figure is below its floor in benchmarks/floors.toml.
accuracy: setup
	$(BIN)/python benchmarks/accuracy.py $(CORPUS)

# On an idle machine. CORPUS holds the labelled pages, with serve.py and yardstick.py.
bench: setup
	$(BIN)/python benchmarks/speed.py $(CORPUS)
	$(BIN)/python benchmarks/growth.py
	$(BIN)/python benchmarks/warc.py $(CORPUS)
	$(BIN)/python benchmarks/memory.py $(CORPUS)

# The measures that need no browser, in about two minutes.
bench-quick: $(INSTALLED)
	$(BIN)/python benchmarks/speed.py $(CORPUS) extract never start fetch

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Compiles once what each new process would compile again under PYTHONDONTWRITEBYTECODE.
setup: $(INSTALLED) browser
	@$(BIN)/python -m compileall -q topkcrawl spiders pipelines

$(INSTALLED): pyproject.toml setup.py constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@

browser: $(INSTALLED)
	@sh scripts/install-browser.sh $(BIN)/python
