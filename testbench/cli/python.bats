#!/usr/bin/env bats
# The Python module, on Debian's Python. install.bats runs its example from an installation.
load ../support/assert

@test "the module's unit tests pass" {
    edited_rtl dmnn_register_file.v 's/irq <= !rst/irq <= rst/'
    HUNG_RTL=$PWD/rtl PYTHONPATH=$ROOT/build/lib/python3/dist-packages \
        /usr/bin/python3 -B -m unittest discover -s "$ROOT/testbench/python"
}
