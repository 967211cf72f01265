#!/usr/bin/env bash
# Usage: generate_figures.sh DMNN DIRECTORY   Traces the thesis's figures into DIRECTORY: NAME.fst, NAME.gtkw and NAME.png for each.
set -euo pipefail
dmnn=$1 directory=$2 waves=$(dirname "$0")
mkdir -p "$directory"

trace_figure() {
    local name=$1
    shift
    echo "== $name"
    "$dmnn" wave "$@" -o "$directory/$name.fst" --png "$directory/$name.png"
}

# A neuron of elements.json for each. Its registers have 6 bits, so a window is 31 clocks and every number is legible.
elements=("$waves/elements.json" "$waves/elements.csv")
trace_figure generator "${elements[@]}" --neuron 0 --synapses 1 --view generator                # figure 3.2
trace_figure multiplication "${elements[@]}" --neuron 1 --synapses 1 --view multiplication      # figure 3.3a
trace_figure addition "${elements[@]}" --neuron 2 --synapses 2 --view addition                  # figure 3.3b
trace_figure neuron "${elements[@]}" --neuron 3 --synapses 3                                    # figure 3.3c
trace_figure correlated "${elements[@]}" --neuron 4 --synapses 2 --view addition                # the addition, with equal seeds
trace_figure xor "$waves/../weights/xor.json" "$waves/../weights/xor.csv" --view pipeline         # figure 3.11
