# shellcheck shell=bash
# Reading traces back with GTKWave's own programs.

# open_view TRACE VIEW: real GTKWave displays every signal that the view lists, and its cursor. Leaves displayed.txt.
open_view() {
    rm -f displayed.txt
    xvfb-run -a -s '-screen 0 1600x1200x24' timeout 120 gtkwave --script "$ROOT/testbench/support/dump_gtkwave_state.tcl" "$1" "$2" >gtkwave.log 2>&1
    sed -n 's/^+{\([^}]*\)}.*/\1/p' "$2" >listed.txt
    [[ -s listed.txt ]] && grep -q 'cursor is in sight' displayed.txt &&
        sed -n 's/^signal \([^=]*\)=.*/\1/p' displayed.txt | diff listed.txt -
}

# print_samples FST SIGNAL...: a line for each clock with its number and the signals' values, vectors in decimal.
# The names are relative to $SCOPE, by default dmnn.
print_samples() {
    fst2vcd "$1" | awk -v scope="${SCOPE:-dmnn}." -v requested="${*:2}" '
        function parse_binary(bits, value, i) {
            if (bits !~ /^[01]+$/) return "z"
            for (i = 1; i <= length(bits); i++) value = 2 * value + substr(bits, i, 1)
            return sprintf("%.0f", value)
        }
        BEGIN { count = split(requested, names, " ") }
        $1 == "$scope" { depth++; path[depth] = path[depth - 1] $3 "." }
        $1 == "$upscope" { depth-- }
        $1 == "$var" { code[path[depth] $5] = $4 }
        /^[01z]/ { current[substr($1, 2)] = substr($1, 1, 1) }
        /^b/ { current[$2] = parse_binary(substr($1, 2)) }
        /^r/ { current[$2] = substr($1, 2) }
        /^#[0-9]*500$/ {
            printf "%d", substr($1, 2) / 1000
            for (i = 1; i <= count; i++) {
                if (!((scope names[i]) in code)) { print "no signal " names[i] >"/dev/stderr"; exit 1 }
                printf " %s", current[code[scope names[i]]]
            }
            print ""
        }'
}

# count_pulses FST SIGNAL: its pulses in each complete window, on one line.
count_pulses() {
    print_samples "$1" new_iter net_enable "$2" | awk '$2 && NR > 1 { print count + 0; count = 0 } $3 { count += $4 }' | xargs
}
