#!/usr/bin/env bats
load ../support/assert
SIGNS=$ROOT/weights/signs_standin.csv

# expect_distances STORED SHOWN: on the RTL, every count is 255 less the distance to the nearest pattern of its class.
# STORED has a header and lists its classes in order; SHOWN has inputs only.
expect_distances() {
    dmnn train "$1" --rule hamming --bits 9 -o net.json
    dmnn run net.json "$2" --engine rtl --format json | jq -r '.counts[] | join(" ")' >counts
    awk -F, 'NR == FNR { if (FNR > 1) { if (!($NF in number)) number[$NF] = ++classes; class[++stored] = number[$NF]
                                        for (i = 1; i < NF; i++) pixel[stored * 100 + i] = $i }; next }
        { for (k = 1; k <= classes; k++) least[k] = NF
          for (s = 1; s <= stored; s++) { d = 0; for (i = 1; i <= NF; i++) d += $i != pixel[s * 100 + i]
                                          if (d < least[class[s]]) least[class[s]] = d }
          for (k = 1; k <= classes; k++) printf "%d%s", 255 - least[k], k < classes ? " " : "\n" }' "$1" "$2" >expected
    test -s expected
    cmp counts expected
}

@test "the rtl counts the distance on all 32768 inputs" {
    awk 'BEGIN { for (x = 0; x < 2^15; x++) for (i = 0; i < 15; i++) printf "%d%s", x / 2^i % 2, i < 14 ? "," : "\n" }' >all.csv
    expect_distances "$SIGNS" all.csv
}

@test "the rtl takes the nearest of several patterns per class" {
    sed '1d; s/,[^,]*$//' "$ROOT/weights/digits5_noise20.csv" >shown.csv
    expect_distances "$ROOT/weights/digits5_noise10.csv" shown.csv
    dmnn check net.json shown.csv
}

@test "what would not be exact is refused" {
    dmnn train "$SIGNS" --rule hamming -o net.json
    sed '3s/^1/0.5/' "$SIGNS" >grey.csv
    expect_exit 2 'only 0 and 1' dmnn train grey.csv --rule hamming -o other.json
    expect_exit 2 'only 0 and 1' dmnn run net.json grey.csv --engine fast
    expect_exit 2 'exact' dmnn run net.json "$SIGNS" --engine fast --bits 8
    expect_exit 2 'use 5 bits or more' dmnn train "$SIGNS" --rule hamming --bits 4 -o other.json
}

@test "the table agrees with the command" {
    dmnn train "$ROOT/weights/digits5_ideal.csv" --rule hamming -o net.json
    local wrong
    wrong=$(dmnn run net.json "$ROOT/weights/digits5_noise20.csv" --engine fast --format json | jq .error_argmax)
    dmnn tables hamming --runs 2 --engine fast >output
    grep -qE "^--rule hamming +25x48x5 +[0-9.]+ +$(printf %.1f "$wrong")$" output
    grep -qE '^ +[0-9]+ +0\.[0-9]{3}( +0\.000){7} +A$' output
}
