#!/usr/bin/env bash
# Usage: generate_manpage.sh DMNN   Prints the man page. The commands' sections are their own --help, so they cannot go stale.
set -euo pipefail
cat <<END
.TH DMNN 1 "" "$("$1" --version)" "User Commands"
END
cat <<'END'
.SH NAME
dmnn \- train, simulate, check and export a pulse-mode neural network coprocessor
.SH SYNOPSIS
.B dmnn
.I command
.RI [ argument ...]
.SH DESCRIPTION
Kim's Digital Multilayer Neural Network carries each number as the density of a pulse stream.
.B dmnn
trains networks for it, runs them clock by clock on its Verilog, and compares the counts with a golden model.
.PP
.I NET
is a network in JSON, as
.B train
writes it.
.I DATA
is a table with a pattern per row and the class last, or an IDX or FANN file.
Results go to standard output, and diagnostics to standard error.
.SH COMMANDS
END
for command in $("$1" --help | sed -nE 's/^  ([a-z]+) +[A-Z].*/\1/p'); do
    printf '.SS %s\n.nf\n' "$command"
    "$1" "$command" --help | sed -e 's/\\/\\e/g; s/-/\\-/g' -e "s/^[.']/\\\\\&&/"
    echo .fi
done
cat <<'END'
.SH EXIT STATUS
0 on success, 1 if a check failed, 2 for bad input or a missing tool, 130 after an interrupt.
.SH ENVIRONMENT
.TP
.B XDG_CACHE_HOME
Built models are kept in its directory
.IR dmnn ,
by default
.IR ~/.cache/dmnn ,
which can be deleted at any time.
.TP
.B OMP_NUM_THREADS
Limits the threads. Results never depend on it.
.TP
.B DMNN_SHARE
Where the RTL, views and example networks are, instead of
.I share/dmnn
beside the command's directory.
.SH SEE ALSO
The manual in
.IR share/doc/dmnn ,
.BR verilator (1),
.BR gtkwave (1),
.BR yosys (1).
END
