#!/usr/bin/env bash
# Usage: install_packages.sh [--check] PACKAGE...
# Installs those of the Debian packages that are missing. With --check it names them and fails instead.
set -euo pipefail
check_only=false
if [[ ${1:-} == --check ]]; then check_only=true && shift; fi
if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; assuming that you have the equivalents of: $*" >&2
    exit 0
fi

find_missing() {
    local installed package
    installed=$(dpkg-query -W -f '${db:Status-Status}:${Package} ' "$@" 2>/dev/null) || true
    missing=()
    for package in "$@"; do
        [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
    done
}

find_missing "$@"
((${#missing[@]})) || exit 0
if $check_only; then
    echo "Missing packages. Install them with: sudo apt-get install ${missing[*]}" >&2
    echo "If they are installed from another source, run: make BUILD_PACKAGES=" >&2
    exit 2
fi
exec 9<"$0"
flock 9 # a parallel make may ask twice
find_missing "$@"
((${#missing[@]})) || exit 0

echo "Installing missing packages: ${missing[*]}" >&2
as_root=()
((EUID == 0)) || as_root=(sudo)
if ! { "${as_root[@]}" apt-get -qq update &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "${missing[@]}"; } >&2; then
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    exit 2
fi
