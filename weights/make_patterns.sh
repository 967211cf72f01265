#!/bin/sh
# Writes the pattern sets that come from formulas into the current directory.
set -eu

# table NAME HEADER AWK_STATEMENTS. unit() is Park and Miller's generator, which is exact in any awk.
table() {
    LC_ALL=C awk -v header="$2" 'function unit() { state = state * 48271 % 2147483647; return state / 2147483647 }
        function point(x, y, on) { printf "%.4f,%.4f,%d\n", x, y, on }
        BEGIN { state = 123456789; pi = atan2(0, -1); print header; '"$3"' }' >"$1.csv"
}

table xor_01 a,b,r 'print "0,0,0\n0,1,1\n1,0,1\n1,1,0"'

table xor_or a,b,c,d,r 'for (i = 0; i < 16; i++) {
    a = int(i / 8); b = int(i / 4) % 2; c = int(i / 2) % 2; d = i % 2
    print a "," b "," c "," d "," (a != b || c != d) }'

table circle x,y,inside 'for (i = 0; i < 600; i++) {
    x = unit(); y = unit(); point(x, y, (x - 0.5) ^ 2 + (y - 0.5) ^ 2 <= 0.3 ^ 2) }'

table checkerboard x,y,black 'for (i = 0; i < 600; i++) {
    x = unit(); y = unit(); point(x, y, (int(3 * x) + int(3 * y)) % 2) }'

# Three turns: the usual 194 points, then the 192 that lie halfway between them.
table spirals x,y,arm 'for (start = 0; start < 1; start += 0.5) for (i = start; i <= 96; i++) {
    x = (104 - i) / 208 * sin(i * pi / 16); y = (104 - i) / 208 * cos(i * pi / 16)
    point(0.5 + x, 0.5 + y, 1); point(0.5 - x, 0.5 - y, 0) }'

table series now,next 'for (t = 0; t <= 400; t++) {
    value = sprintf("%.3f", 20 + 6 * sin(t / 3) + 3 * sin(t / 1.3))
    if (t) print before "," value
    before = value }'

table wave angle,volts 'for (i = 0; i < 360; i++) printf "%d,%.3f\n", i, 5 * sin(3 * i * pi / 180)'
