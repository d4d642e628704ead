PROGRAM := target/release/gpuvision
LINTERS := .tools/linters
NVCC ?= $(CURDIR)/.tools/cuda/bin/nvcc

.PHONY: build demo gallery dist test lint ptx testdata gpu-bundle bench

build:
	cargo build --release --locked

demo: build
	$(PROGRAM) lloyd testdata/ring.tet --count 1500 -n 40 -o demo/ring.xyz --preview demo/lloyd.png
	$(PROGRAM) watershed testdata/grains.nii.gz --relief distance --sigma 0.3 --depth 0.5 \
		-o demo/grains.labels.nii.gz --table demo/grains.csv --preview demo/grains.png
	$(PROGRAM) lanecc testdata/road.png -o demo/road.csv --lanes demo/road.json --preview demo/lanecc.png
	$(PROGRAM) hough testdata/discs.png -o demo/discs.csv --preview demo/hough.png
	$(PROGRAM) evolve testdata/chelsea.png -o demo/chelsea.svg --preview demo/evolve.png
	@echo "The results are in $(CURDIR)/demo"

gallery: demo
	cp $(patsubst %,demo/%.png,lloyd grains lanecc hough evolve) docs/images
	for shape in triangle rectangle ellipse; do \
		$(PROGRAM) evolve testdata/chelsea.png -n 60 --shape $$shape -o docs/images/evolve-$$shape.svg || exit; \
	done
	$(PROGRAM) evolve testdata/chelsea.png -n 20 --size 64 --blur 5 -o docs/images/evolve-blur.svg

dist: build
	scripts/dist.sh $(PROGRAM) dist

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
