# shellcheck shell=bash
# Sourced by each verification script, whose first two arguments are the RTL directory and the output directory.
# Yosys scripts and Verilator's makefiles cannot take every path, so the script continues in a temporary directory, where
# the links rtl, out and root point to those two and to the checkout. Exit status: 0 passed, 1 failed, 2 could not run.
set -euo pipefail
export LC_ALL=C

exit_with_error() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# run_quietly COMMAND...: on failure, exits with the lines around the command's first error, or else its last lines.
run_quietly() {
    local log
    log=$("$@" 2>&1) ||
        exit_with_error "$1 failed on $(readlink rtl):"$'\n'"$(grep -i -m 1 -C 8 error <<<"$log" || tail -n 12 <<<"$log")"
}

# run_in_parallel FUNCTION: one call per line of stdin, with the line's words as arguments, on every core.
# Returns the highest status.
run_in_parallel() {
    local arguments core_count job_count=0 status=0
    core_count=$(nproc)
    while read -ra arguments; do
        if ((job_count++ >= core_count)); then wait -n || status=$(($? > status ? $? : status)); fi
        "$1" "${arguments[@]}" </dev/null &
    done
    for ((job_count = job_count < core_count ? job_count : core_count; job_count; job_count--)); do
        wait -n || status=$(($? > status ? $? : status))
    done
    return "$status"
}

(($# >= 2)) || exit_with_error "expected an RTL directory and an output directory"
[[ -r $1/dmnn_coprocessor.v ]] || exit_with_error "$1/dmnn_coprocessor.v is missing; RTL must be a complete copy of rtl/"
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
mkdir -p -- "$2"
ln -s "$(realpath -- "$1")" "$work_directory/rtl"
ln -s "$(realpath -- "$2")" "$work_directory/out"
ln -s "$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")" "$work_directory/root"
shift 2
cd "$work_directory"
echo "The RTL in $(readlink rtl)"
