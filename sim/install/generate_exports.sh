#!/usr/bin/env bash
# Usage: generate_exports.sh ARCHIVE HEADER...
# Prints a linker version script that exports those symbols of ARCHIVE that the headers name outside their comments.
set -euo pipefail
export LC_ALL=C
echo 'DMNN_1 { global:'
comm -12 <(nm --defined-only --extern-only --format=just-symbols "$1" | sort -u) \
    <(sed 's|//.*||' "${@:2}" | grep -oE '\w+' | sort -u) | sed 's/$/;/'
echo 'local: *; };'
