PROGRAM := target/release/gpuvision
PYTHON_TOOLS := .tools/python
SEMVER_CHECKS := .tools/semver/bin/cargo-semver-checks
# The commit of release 0.1.
RELEASE := 3769eff
NVCC ?= $(CURDIR)/.tools/cuda/bin/nvcc
export PIP_DISABLE_PIP_VERSION_CHECK := 1

.PHONY: build program demo gallery dist wheel test lint semver ptx testdata gpu-bundle bench accuracy

build:
	cargo build --release --locked

program:
	cargo build --release --locked --package gpuvision

demo: program
	$(PROGRAM) lloyd testdata/ring.tet --count 1500 -n 40 -o demo/ring.xyz --preview demo/lloyd.png
	$(PROGRAM) watershed testdata/grains.nii.gz --auto \
		-o demo/grains.labels.nii.gz --table demo/grains.csv --preview demo/grains.png
	$(PROGRAM) measure demo/grains.labels.nii.gz --image testdata/grains.nii.gz \
		-o demo/regions.csv --contacts demo/contacts.csv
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
	$(PROGRAM) evolve testdata/chelsea.png -n 1500 --shape curve --stroke-width 0.4 --size 128 --alpha 1 \
		--palette '#000000' --background '#ffffff' --output-size 640 -o docs/images/evolve-pen.png
	ffmpeg -v error -loop 1 -i testdata/chelsea.png -frames:v 30 -f image2pipe -c:v ppm \
		-vf 'crop=192:128:32+30*sin(n*PI/15):20+16*cos(n*PI/15)' - | \
		$(PROGRAM) evolve - --frames all -n 100 -o docs/images/evolve-film.gif

dist:
	cargo build --profile dist --locked --package gpuvision
	scripts/dist.sh target/dist/gpuvision dist

wheel: $(PYTHON_TOOLS)/ready
	$(PYTHON_TOOLS)/bin/maturin build --out dist

# The Python package is tested as users get it, from a wheel.
test: $(PYTHON_TOOLS)/ready
	cargo test --locked
	rm -rf target/test-wheel
	$(PYTHON_TOOLS)/bin/maturin build --profile dev --out target/test-wheel
	$(PYTHON_TOOLS)/bin/pip install --quiet --no-deps --force-reinstall target/test-wheel/*.whl
	GPUVISION=target/debug/gpuvision $(PYTHON_TOOLS)/bin/pytest --quiet

lint: $(PYTHON_TOOLS)/ready
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS=-Dwarnings cargo doc --locked --no-deps --lib --workspace --exclude gpuvision-python
	$(PYTHON_TOOLS)/bin/ruff format --check crates
	$(PYTHON_TOOLS)/bin/ruff check crates
	$(PYTHON_TOOLS)/bin/mypy crates/python/gpuvision crates/bench

semver: $(SEMVER_CHECKS)
	scripts/semver.sh $< $(RELEASE)

# Only for a change to kernels/. It needs nvcc 12.4: name one in NVCC, or have micromamba.
ptx: $(filter $(CURDIR)/%,$(NVCC))
	NVCC=$(NVCC) kernels/compile.sh

testdata:
	cargo run --locked --package gpuvision-synthetic --example testdata -- testdata

# For a GPU host that has no Rust: copy gpu-bundle/ there and run its check.sh.
gpu-bundle: build wheel
	scripts/gpu-bundle.sh gpu-bundle

# `make bench ONLY=lanecc` runs the cases whose names hold that word.
bench: build wheel
	$(PYTHON_TOOLS)/bin/pip install --quiet --no-deps --upgrade --no-index --find-links dist --target target/python gpuvision
	PYTHONPATH=$(CURDIR)/target/python target/release/gpuvision-bench --peers crates/bench/peers $(ONLY)

# `make accuracy PHOTOGRAPHS=folder` also scores each folder/SET that has a truth.csv.
accuracy: wheel .tools/accuracy/ready
	.tools/accuracy/bin/pip install --quiet --no-deps --force-reinstall --no-index --find-links dist gpuvision
	.tools/accuracy/bin/python crates/bench/accuracy/main.py $(PHOTOGRAPHS)

$(PYTHON_TOOLS)/ready: crates/python/requirements-dev.txt
.tools/accuracy/ready: crates/bench/accuracy/requirements.txt
$(PYTHON_TOOLS)/ready .tools/accuracy/ready:
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

$(SEMVER_CHECKS):
	cargo install --locked --root .tools/semver cargo-semver-checks@0.51.0

$(CURDIR)/.tools/cuda/bin/nvcc:
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools/cuda --channel conda-forge \
		cuda-nvcc-tools=12.4 cuda-nvcc-impl=12.4 cuda-cudart-dev=12.4 cuda-cccl=12.4
