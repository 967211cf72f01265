#!/usr/bin/env bash
# Usage: area.sh DMNN DIRECTORY   Builds the five-digit classifier in several ways, and prints the table of
# docs/fpga.md. Fails if a build is slower than 50 MHz or has more cells than its limit.
set -euo pipefail
dmnn=$1 output_directory=$2 weights=$(dirname "$0")/../../weights status=0
mkdir -p "$output_directory"
"$dmnn" train "$weights/digits5_ideal.csv" --hidden 4 --noise 0.2 --lfsr shared -o "$output_directory/shared.json" >/dev/null
"$dmnn" prune "$output_directory/shared.json" "$weights/digits5_ideal.csv" -o "$output_directory/pruned.json" >/dev/null

# measure_build NAME LIMIT ARGUMENT...
measure_build() {
    local result
    result=$("$dmnn" synth "${@:3}" --format json)
    jq -r --arg name "$1" --arg limit "$2" \
        '"| \($name) | \(.shape) | \(.logic_cells) | \($limit) | \(.block_rams) | \(.fmax_mhz) | \(.patterns_per_second) |"' \
        <<<"$result"
    cells=$(jq .logic_cells <<<"$result")
    jq -e ".logic_cells <= $2 and .fmax_mhz >= 50" <<<"$result" >/dev/null || { echo "$1 misses its target" >&2 && status=1; }
}

echo '| build | shape | logic cells | limit | block RAMs | MHz | patterns/s |'
echo '|---|---|--:|--:|--:|--:|--:|'
measure_build plain 5892 "$weights/digits5.json"
measure_build shared 5000 "$output_directory/shared.json"
measure_build 'shared, frozen' 2500 "$output_directory/shared.json" --frozen
measure_build 'shared, frozen, pruned' $((cells - 1)) "$output_directory/pruned.json" --frozen
exit $status
