PROGRAM := target/release/gpuvision
LINTERS := .tools/linters
NVCC ?= $(CURDIR)/.tools/cuda/bin/nvcc

.PHONY: build demo test lint ptx testdata gpu-bundle bench

build:
	cargo build --release --locked

demo: build
	$(PROGRAM) lloyd testdata/ring.tet testdata/ring.xyz -n 30 -o demo/ring.xyz --table demo/ring.csv \
		--preview demo/ring.png
	$(PROGRAM) watershed testdata/grains.nii.gz --relief distance --sigma 0.3 --depth 0.5 \
		-o demo/grains.labels.nii.gz --table demo/grains.csv --preview demo/grains.png
	$(PROGRAM) lanecc testdata/road.png -o demo/road.csv --preview demo/road.png
	$(PROGRAM) hough testdata/discs.png -o demo/discs.csv --preview demo/discs.png
	$(PROGRAM) evolve testdata/chelsea.png -o demo/chelsea.svg --preview demo/chelsea.png
	@echo "The results are in $(CURDIR)/demo"

test:
	cargo test --locked

lint: $(LINTERS)/ready
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	$(LINTERS)/bin/ruff format --check crates
	$(LINTERS)/bin/ruff check crates
	$(LINTERS)/bin/mypy crates/bench/peers

# Only for a change to kernels/. It needs nvcc 12.4: name one in NVCC, or have micromamba.
ptx: $(filter $(CURDIR)/%,$(NVCC))
	NVCC=$(NVCC) kernels/compile.sh

testdata:
	cargo run --locked --package gpuvision-synthetic --example testdata -- testdata

# For a GPU host that has no Rust: copy gpu-bundle/ there and run its check.sh.
gpu-bundle: build
	scripts/gpu-bundle.sh gpu-bundle

# `make bench ONLY=lanecc` runs the cases whose names hold that word.
bench: build
	target/release/gpuvision-bench --peers crates/bench/peers $(ONLY)

$(LINTERS)/ready:
	python3 -m venv $(LINTERS)
	$(LINTERS)/bin/pip install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
	touch $@

$(CURDIR)/.tools/cuda/bin/nvcc:
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/cuda --channel conda-forge \
		cuda-nvcc-tools=12.4 cuda-nvcc-impl=12.4 cuda-cudart-dev=12.4 cuda-cccl=12.4
