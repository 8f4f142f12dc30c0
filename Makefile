# Each target installs the tools that it needs under build/env, from tools/environments.

.PHONY: demo native python wheel wasm npm site play dist tarball lint format check-release chromium firefox \
        cuda cuda-module gpu-bundle bench bench-solver bench-cpu bench-python bench-browser bench-cuda \
        python-oracle test test-native test-python test-wasm test-js test-browser
.NOTPARALLEL:
.DELETE_ON_ERROR:

CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
ENV := build/env
NATIVE_TOOLS := $(ENV)/native/installed.yml
WASM_TOOLS := $(ENV)/wasm/installed.yml $(ENV)/binaryen/installed.yml
CUDA_TOOLS := $(ENV)/cuda/installed.yml
LINT_TOOLS := $(ENV)/lint/installed.yml
PYTHON_TOOLS := $(ENV)/python/installed.yml
SITE_CHECKS := $(ENV)/site-checks/installed.yml
ORACLE := $(ENV)/oracle/installed.yml
NODE_PACKAGES := node_modules/.package-lock.json

CMAKE := $(ENV)/native/bin/cmake
CTEST := $(ENV)/native/bin/ctest
PYTHON := $(ENV)/oracle/bin/python
WITH_NODE := PATH="$(CURDIR)/node_modules/.bin:$(CURDIR)/$(ENV)/wasm/bin:$$PATH"
WITH_PACKAGE := PYTHONPATH="$(CURDIR)/build/python/python"
WITH_ORACLE_PACKAGE := PYTHONPATH="$(CURDIR)/build/python-oracle/python"
CLI := build/bin/shapewright
SHARED := ../shared
HAS_MXNET := $(filter x86_64,$(shell uname -m))
HAS_CUDA := $(filter Linux,$(shell uname))
CPP_FILES = $(shell find cmake core kernels native tests wasm -name '*.cc' -o -name '*.cu' -o -name '*.h')

export SHAPEWRIGHT := $(CURDIR)/$(CLI)
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(shell getconf _NPROCESSORS_ONLN)

demo: native
	$(CLI) infer examples/inception_v3.py --shape data=N,3,299,299
	$(CLI) infer examples/inception_v3_forgot_padding.py >/dev/null; test $$? = 1
	$(CLI) run examples/inception_v3.py --shape data=1,3,299,299 --seed 0 --output-dir build/demo

# Building

ifeq ($(CONDA),)
native:
	cmake -B build/system -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$(CURDIR)/build/bin"
	cmake --build build/system --target shapewright
else
native: build/native/build.ninja
	$(CMAKE) --build --preset native --target shapewright
endif

python python-oracle: %: build/%/build.ninja
	$(CMAKE) --build --preset $@

wheel: site $(if $(HAS_CUDA),cuda-module) $(NATIVE_TOOLS) $(PYTHON_TOOLS)
	PATH="$(CURDIR)/$(ENV)/native/bin:$$PATH" $(ENV)/python/bin/python -m pip wheel . --no-deps \
	  --no-build-isolation --wheel-dir build/dist -C build-dir=build/wheel \
	  -C cmake.args=--preset=python $(if $(HAS_CUDA),\
	  -C cmake.define.SHAPEWRIGHT_CUDA_MODULE="$(CURDIR)/build/lib/shapewright/libshapewright_cuda.so")

wasm: build/wasm/build.ninja
	$(ENV)/wasm/bin/cmake --build --preset wasm --target modules

npm: wasm $(NODE_PACKAGES)
	rm -rf build/npm
	$(WITH_NODE) tsc --project wasm
	cp wasm/package.json LICENSE build/wasm/modules/* build/npm
	cp docs/javascript.md build/npm/README.md

site: npm $(ENV)/manual/installed.yml
	$(WITH_NODE) vite build web
	$(WITH_NODE) vite build web/embed
	NO_MKDOCS_2_WARNING=1 $(ENV)/manual/bin/mkdocs build --quiet --config-file web/manual/mkdocs.yml

play: site
	$(WITH_NODE) vite preview web

dist: tarball wheel

tarball: npm
	mkdir -p build/dist
	$(WITH_NODE) npm pack --loglevel warn ./build/npm --pack-destination build/dist

cuda-module: native build/cuda/build.ninja
	$(CMAKE) --build --preset cuda

gpu-bundle: cuda-module
	$(CMAKE) --build --preset native --target shapewright_tests
	tools/pack-gpu-bundle.sh

build/cuda/build.ninja: $(CUDA_TOOLS)
build/python/build.ninja: $(PYTHON_TOOLS)
build/python-oracle/build.ninja: $(ORACLE)

build/wasm/build.ninja: CMakePresets.json $(WASM_TOOLS) | /usr/src/googletest
	$(ENV)/wasm/bin/cmake --preset wasm
	touch $@

build/%/build.ninja: CMakePresets.json $(NATIVE_TOOLS)
	$(CMAKE) --preset $*
	touch $@

# Testing

test: test-native test-python test-wasm test-js test-browser lint

test-native: build/native/build.ninja $(ORACLE)
	$(CMAKE) --build --preset native
	$(CTEST) --preset native
	$(PYTHON) -m pytest -q --ignore tests/cli/test_cuda.py --ignore tests/oracle/test_package.py \
	  tests/cli $(if $(HAS_MXNET),tests/oracle)
	$(if $(HAS_MXNET),,@echo "Skipped tests/oracle: MXNet has no build for this processor.")
ifeq ($(wildcard $(SHARED)/cases),)
	@echo "Skipped the shape cases: $(SHARED)/cases is absent."
else
	$(PYTHON) $(SHARED)/tools/check-shapes $(CLI) $(SHARED)/cases
endif

test-python: python python-oracle site $(SITE_CHECKS)
	ln -sfn "$(CURDIR)/build/site/embed" build/python/python/shapewright/_widget
	$(WITH_PACKAGE) $(ENV)/python/bin/python -m pytest -q -rs tests/python
	$(if $(HAS_MXNET),$(WITH_ORACLE_PACKAGE) $(PYTHON) -m pytest -q tests/oracle/test_package.py)

test-wasm: build/wasm/build.ninja
	$(ENV)/wasm/bin/cmake --build --preset wasm
	$(ENV)/wasm/bin/ctest --preset wasm

test-js: tarball
	$(WITH_NODE) node --test "tests/js/*.test.js"

test-browser: site tarball chromium firefox $(ORACLE) $(SITE_CHECKS)
	$(WITH_NODE) node --test --test-concurrency=2 "tests/browser/*.test.js"

cuda: gpu-bundle $(LINT_TOOLS) $(ORACLE)
	seq 0 $$((CMAKE_BUILD_PARALLEL_LEVEL - 1)) | xargs -P 0 -I {} env GTEST_SHARD_INDEX={} \
	  GTEST_TOTAL_SHARDS=$(CMAKE_BUILD_PARALLEL_LEVEL) \
	  SHAPEWRIGHT_HOST_COMPILER="$(CURDIR)/$(ENV)/native/bin/clang++" \
	  build/bin/shapewright_tests --gtest_brief=1 --gtest_filter='*cuda:*cuda_on_host'
	$(PYTHON) -m pytest -q -rs tests/cli/test_cuda.py
	$(ENV)/lint/bin/python tools/tidy.py build/native build/cuda

bench: bench-solver bench-cpu bench-python bench-browser

bench-solver: native $(ORACLE)
	$(CMAKE) --build --preset native --target bench_mutations bench_scale
	PYTHONPATH=tests $(PYTHON) tests/bench/inference_against_mxnet.py $(CLI)
	build/bin/bench_mutations $(SHARED)/models/mxnet
	build/bin/bench_scale

bench-cpu: native $(ORACLE)
	$(PYTHON) tests/bench/against_mxnet.py $(CLI)

bench-python: python-oracle
	$(WITH_ORACLE_PACKAGE) $(PYTHON) tests/bench/package_against_mxnet.py

bench-browser: site chromium
	$(WITH_NODE) node tests/browser/bench.js
	$(WITH_NODE) node tests/browser/playground_bench.js

bench-cuda: gpu-bundle
	build/gpu-bundle/check-gpu.sh build/gpu-report.md benchmark

check-release: build/sanitize/build.ninja build/sanitize-threads/build.ninja
	$(CMAKE) --build --preset sanitize
	$(CTEST) --preset sanitize
	$(CMAKE) --build --preset sanitize-threads --target shapewright_tests
	GTEST_FILTER='*Thread*:*Cpu*:*cpu*' $(CTEST) --preset sanitize-threads
	tools/check-gcc-build.sh
	$(MAKE) dist
	tools/check-python-installs.sh
	SHAPEWRIGHT_RELEASE=1 $(MAKE) test-browser

lint: build/native/build.ninja python npm $(LINT_TOOLS) $(SITE_CHECKS)
	@$(ENV)/lint/bin/clang-format-22 --dry-run --Werror $(CPP_FILES)
	$(ENV)/lint/bin/ruff check
	$(ENV)/lint/bin/ruff format --check
	$(ENV)/lint/bin/mypy --strict --ignore-missing-imports tools tests/bench tests/real_models.py examples \
	  web/manual
	$(ENV)/site-checks/bin/actionlint .github/workflows/*.yml
	cd build/python/python && $(CURDIR)/$(ENV)/lint/bin/mypy --strict --package shapewright \
	  --python-executable $(CURDIR)/$(ENV)/python/bin/python --config-file $(CURDIR)/pyproject.toml
	$(WITH_NODE) prettier --check .
	$(WITH_NODE) tsc --project web
	$(WITH_NODE) eslint
	$(ENV)/lint/bin/python tools/tidy.py build/native build/python build/wasm

format: $(LINT_TOOLS) $(NODE_PACKAGES)
	@$(ENV)/lint/bin/clang-format-22 -i $(CPP_FILES)
	$(ENV)/lint/bin/ruff check --fix-only
	$(ENV)/lint/bin/ruff format
	$(WITH_NODE) prettier --write --log-level warn .

# Installing

.PRECIOUS: $(ENV)/%/installed.yml
$(ENV)/%/installed.yml: tools/environments/%.yml
ifeq ($(CONDA),)
	@echo 'This needs micromamba, mamba or conda. To install the first:'
	@echo '  "$$SHELL" <(curl -L https://micro.mamba.pm/install.sh)'
	@exit 1
endif
	@cmp -s $< $@ || { echo "Installing $(@D)"; rm -rf $(@D); \
	  $(CONDA) env create --quiet --yes --prefix "$(CURDIR)/$(@D)" --file $<; }
	@cp $< $@

$(NODE_PACKAGES): package-lock.json | $(ENV)/wasm/installed.yml
	$(WITH_NODE) npm ci

# What the tests take from the system.
APT_GET := $(if $(filter 0,$(shell id -u)),,sudo) apt-get -qq
apt_install = $(APT_GET) update && $(APT_GET) install --yes --no-install-recommends $(1)

chromium:
	@command -v "$${CHROMIUM:-chromium}" >/dev/null || { $(call apt_install,chromium); } || \
	  { echo "Install Chromium, or set CHROMIUM to its program or to Chrome's."; exit 1; }

firefox:
	@command -v "$${FIREFOX:-firefox}" >/dev/null || { $(call apt_install,firefox-esr); } || \
	  { echo "Install Firefox, or set FIREFOX to its program."; exit 1; }

# Without apt-get, CMake downloads GoogleTest's sources.
/usr/src/googletest:
	@if command -v apt-get >/dev/null; then $(call apt_install,googletest); fi
