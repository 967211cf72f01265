#!/usr/bin/env bash
# Usage: run_tests.sh FILE...   Runs cmocka programs and bats files, one per core, and totals their TAP results.
# ONLY=REGEX selects bats tests by name.
set -uo pipefail
TMPDIR=$(mktemp -d)
trap 'rm -rf "$TMPDIR"' EXIT
chmod a+x "$TMPDIR" # the installation tests run commands as another user
export TMPDIR CMOCKA_MESSAGE_OUTPUT=TAP OMP_WAIT_POLICY=passive XDG_CACHE_HOME=$PWD/build/cache ROOT=$PWD PATH=$PWD/build/bin:$PATH

# A file that exits non-zero without reporting a failed test (crash, sanitizer report, timeout) counts as one failure.
run_test_file() {
    local name=${1#build/} command=("$(realpath "$1")") directory status=0
    [[ $1 != *.bats ]] || command=(bats --tap --timing --filter "${ONLY:-.}" "${command[@]}")
    directory=$(mktemp -d)
    env -C "$directory" timeout 1200 "${command[@]}" >"$directory.tap" 2>&1 </dev/null || status=$?
    ((status == 0)) || grep -q '^not ok ' "$directory.tap" || echo "not ok 0 exit status $status" >>"$directory.tap"
    sed -nE -e "s|^ok [0-9]+ (- )?|ok    $name: |p; t" -e "s|^not ok [0-9]+ (- )?|FAIL  $name: |p; t" \
        -e "/^1\.\.[0-9]+$|^# (not )?ok - /d; s/^(# )?/      /; $( ((status == 0)) || echo p)" "$directory.tap"
}
export -f run_test_file

# shellcheck disable=SC2016
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -c 'run_test_file "$0"' | tee "$TMPDIR/results"
passed=$(grep -c '^ok ' "$TMPDIR/results") failed=$(grep -c '^FAIL ' "$TMPDIR/results")
grep '^FAIL ' "$TMPDIR/results"
echo "$passed passed, $failed failed"
((passed > 0 && failed == 0))
