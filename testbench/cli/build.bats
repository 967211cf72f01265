#!/usr/bin/env bats
# The makefiles, on a copy of the sources.
# shellcheck disable=SC2016
load ../support/assert
OBJECT=build/plain/model/util/clock.o

copy_sources() {
    cp -r "$ROOT"/{Makefile,.ci,docs,model,rtl,sim,testbench,waves,weights} .
    unset MAKEFLAGS WERROR CFLAGS
}

# mock_program NAME SCRIPT
mock_program() {
    mkdir -p mocks
    printf '#!/bin/sh\n%s\n' "$2" >"mocks/$1"
    chmod +x "mocks/$1"
}

# No package is installed, and pkg-config fails until apt-get has been asked to install something.
mock_fresh_machine() {
    mock_program dpkg-query 'exit 1'
    mock_program sudo 'exec "$@"'
    mock_program apt-get 'echo "$*" >>apt.log'
    mock_program pkg-config 'grep -qs install apt.log && echo -I/mock/glib'
    PATH=$PWD/mocks:$PATH
}

@test "make alone names the missing packages and installs nothing" {
    copy_sources && mock_fresh_machine
    expect_exit 2 'sudo apt-get install g++ gcc libcsv-dev' make
    [[ ! -e apt.log ]]
    make BUILD_PACKAGES= "$OBJECT"
    [[ -s $OBJECT && ! -e apt.log ]]
}

@test "make demo and make test install packages before they run pkg-config" {
    copy_sources && mock_fresh_machine
    expect_exit 2 'Installing missing packages' make demo CC=false CXX=false
    grep -q 'install .* libglib2.0-dev .* verilator' apt.log
    grep -q -- '-isystem /mock/glib' build/flags
    rm -r apt.log build
    expect_exit 2 'Installing missing packages' make test CC=false CXX=false
    grep -q 'install .* bats .* verilator .*yosys' apt.log
    grep -q -- '-isystem /mock/glib' build/flags
}

@test "a warning is fatal only with WERROR=1" {
    copy_sources
    echo 'static int unused;' >>model/util/clock.c
    expect_exit 0 '[-Wunused-variable]' make "$OBJECT"
    expect_exit 2 'unused-variable]' make "$OBJECT" WERROR=1
}

@test "an object is rebuilt when its flags change, and only then" {
    copy_sources
    expect_exit 0 "cc  $OBJECT" make "$OBJECT"
    expect_equal "$(make "$OBJECT" | grep -c '  cc  ')" 0
    expect_exit 0 "cc  $OBJECT" make "$OBJECT" CFLAGS=-O0
    echo '$(call add_flags,model/util/clock.c,-include absent.h)' >>Makefile
    expect_exit 2 'absent.h' make "$OBJECT" CFLAGS=-O0
}

@test "moving a file that a makefile names is an error" {
    copy_sources
    for file in model/classifiers/art2.c docs/examples/classify.c sim/rtl.h; do
        mv "$file" moved
        expect_exit 2 "$file matches no file" make
        mv moved "$file"
    done
}

@test "the include check rejects each kind of wrong dependency" {
    copy_sources
    echo '#include "sim/os/subprocess.h"' >model/util/upward.c
    echo '#include <glib.h>' >model/spec/plumbing.c
    echo '#include "sim/rtl.h"' >sim/axi/member.c
    echo '#include "../cli/cli.h"' >sim/report/relative.c
    echo '#include "model/util/error.h"' >sim/wave/transitive.c
    mkdir sim/unlisted && echo >sim/unlisted/new.c
    echo 'sim/first: sim/second' >>testbench/lint/dependencies.txt
    expect_exit 2 'model/util/upward.c:1: model/util may not include sim/os/subprocess.h' make lint-includes
    grep -q 'plumbing.c:1: model/spec may not include glib.h' output
    grep -q 'member.c:1: sim/axi may not include sim/rtl.h' output
    grep -q 'relative.c:1: sim/report may not include ../cli/cli.h' output
    grep -q 'sim/unlisted has no row' output
    grep -q 'sim/second has no earlier row' output
    expect_equal "$(grep -c transitive.c output)" 0
}

@test "the run on current tools names a missing micromamba" {
    mkdir tools && ln -s "$BASH" tools/bash
    expect_exit 2 'micromamba not found' env PATH="$PWD/tools" "$ROOT/testbench/run_current_tools.sh" current
    [[ ! -e current ]]
}
