#!/usr/bin/env bash
# Usage: run_current_tools.sh DIRECTORY [PROOFS]
# Installs conda-forge's current Verilator and Yosys in DIRECTORY, and runs the lint of the Verilog, the regression, the
# proofs, synthesis and an export's bitstream on them.
set -euo pipefail
if ! command -v micromamba >/dev/null; then
    echo "micromamba not found; it installs the current tools. See https://mamba.readthedocs.io" >&2
    exit 2
fi
directory=$(realpath -m -- "$1")
cd "$(dirname "$0")/.."
micromamba create --yes --quiet --prefix "$directory/conda" --override-channels --channel conda-forge verilator yosys
export PATH=$PWD/build/bin:$directory/conda/bin:$PATH XDG_CACHE_HOME=$directory/cache
unset MAKEFLAGS VERILATOR_ROOT

set -x
verilator --version
yosys -V
make lint-rtl lint-export
dmnn regress --save "$directory/failures"
testbench/formal/run_proofs.sh rtl "$directory/formal" "${2:-}"
dmnn synth weights/xor.json
rm -rf "$directory/export"
dmnn export weights/xor.json -o "$directory/export"
make -C "$directory/export" bitstream
