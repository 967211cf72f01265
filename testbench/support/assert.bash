# shellcheck shell=bash
# Environment and assertions for the bats tests: $ROOT is the checkout, and dmnn is on the PATH.
ROOT=$(realpath "$BATS_TEST_DIRNAME/../..")
export ROOT PATH="$ROOT/build/bin:$PATH" XDG_CACHE_HOME="$ROOT/build/cache" OMP_WAIT_POLICY=passive

# Each test starts in its own empty directory.
setup() {
    set -uo pipefail
    cd "$BATS_TEST_TMPDIR" || exit
}

fail() {
    echo "$*" >&2
    exit 1
}

# expect_exit STATUS TEXT COMMAND...: the command exits with STATUS and prints TEXT. Its output stays in ./output.
expect_exit() {
    local expected_status=$1 text=$2 status=0
    shift 2
    "$@" >output 2>&1 || status=$?
    ((status == expected_status)) || fail "$*: exit $status, not $expected_status: $(cat output)"
    grep -qF -- "$text" output || fail "$*: '$text' is not in: $(cat output)"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [[ -n $1 && $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# expect_json FILTER COMMAND...: jq finds FILTER true of what the command prints.
expect_json() {
    local filter=$1
    shift
    "$@" >output
    jq -e "$filter" output >/dev/null || fail "$*: not ($filter) in: $(head -c 2000 output)"
}

# edited_rtl FILE SED_SCRIPT: makes ./rtl a copy of the RTL with one edit, which must change something.
edited_rtl() {
    rm -rf rtl && cp -r "$ROOT/rtl" rtl
    sed -i "$2" "rtl/$1"
    ! cmp -s "rtl/$1" "$ROOT/rtl/$1" || fail "$2 changes nothing in $1"
}
