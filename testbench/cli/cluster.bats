#!/usr/bin/env bats
load ../support/assert
TABLE_1=$ROOT/weights/art2_table_1.csv

# Three fans of directions at many lengths, with no header and no class.
write_fans() {
    awk 'BEGIN { for (r = 0; r < 90; r++) for (i = 0; i < 3; i++)
        printf "%.3f%s", (1 + r % 7 / 4) * ((i == r % 3) + (r * r * (i + 3) + i) % 17 / 50 + 0.01), i < 2 ? "," : "\n" }' >fans.csv
}

@test "both columns of the papers table are fitted" {
    local paper=(dmnn cluster "$TABLE_1" --vigilance 0.9 --categories 5 --passes 1 --format json)
    expect_json '.category == [0,1,2,2,0,3,4,4,0]' "${paper[@]}"
    expect_json '.category == [0,1,2,2,0,3,4,4,0]' "${paper[@]}" --learning fast
    expect_json '.category == [0,1,2,2,0,3,4,2,0]' "${paper[@]}" --threshold 0.3
    dmnn tables art2 >output
    grep -qE '^ +8 +2.00 +1.00 +2.70 +E +E +C +C$' output
    grep -qE '^slow +0.0 +VHDL-AMS +0.001 +0.9' output
}

@test "without competition from unused nodes vigilance alone decides" {
    expect_json '.categories == 1' dmnn cluster "$TABLE_1" --vigilance 0.5 --initial 0 --format json
    expect_json '.categories == 9 and .settled' dmnn cluster "$TABLE_1" --vigilance 1 --initial 0 --format json
}

@test "a class column is never an input" {
    write_fans
    sed 's/$/,word/' fans.csv >words.csv
    sed 's/$/,7/' fans.csv >numbers.csv
    sed '1i a,b,c,Label' numbers.csv >named.csv
    local fans='.inputs == 3 and .category == [range(90) % 3]' file
    for file in fans.csv words.csv named.csv; do
        expect_json "$fans" dmnn cluster "$file" --vigilance 0.95 --format json
    done
    expect_json "$fans" dmnn cluster numbers.csv --class-column 4 --vigilance 0.95 --format json
    expect_exit 0 'the last column was taken as an input' dmnn cluster numbers.csv --vigilance 0.95
    expect_equal "$(dmnn cluster words.csv --vigilance 0.95 --format csv | sed -n 3p)" 1,1,word
}

@test "the trace shows a search and the categories can run out" {
    printf '1.5,0\n1.5,0.5\n' >two.csv
    dmnn cluster two.csv --vigilance 0.999 --trace >output
    expect_equal "$(sed -n 's/^pass 1, \(.*\), y.*:/\1/p' output | paste -sd';')" \
        'pattern 0: new category 0 resonance;pattern 1: category 0 reset;pattern 1: new category 1 resonance'
    expect_exit 0 'the categories ran out: 1 of 2' dmnn cluster two.csv --vigilance 0.999 --categories 1 --format csv
    grep -qx 1,none output
    expect_exit 2 'the categories ran out' dmnn cluster two.csv --vigilance 0.999 --categories 1 -o net.json
    expect_exit 2 'one category' dmnn cluster two.csv --vigilance 0.5 -o net.json
    test ! -e net.json
}

@test "the agreement is what the written network gives" {
    write_fans
    expect_json '.agreement >= 95' dmnn cluster fans.csv --vigilance 0.95 -o net.json --engine fast --format json
    dmnn run net.json fans.csv --engine fast --format json >run.json
    jq -es '.[0] as $art | [.[1].counts | to_entries[] |
        select((.value | indices(max)) == [$art.category[.key]])] | (length / 0.9 - $art.agreement | fabs) < 1e-6' output run.json
}

@test "a files own classes are not taken for categories" {
    write_fans
    sed 's/$/,word/' fans.csv >words.csv
    sed 's/$/,1/' fans.csv >numbers.csv
    sed 's/^/word,/' fans.csv >first.csv
    sed 's/,/ /g; s/$/\n0 1/; 1i 90 3 2' fans.csv >fans.train
    dmnn cluster words.csv --vigilance 0.95 -o net.json --engine fast
    dmnn cluster first.csv --class-column 1 --vigilance 0.95 -o first.json --engine fast
    local run=(dmnn run --engine fast --format json) unscored file
    unscored=".error_argmax == null and .counts == $("${run[@]}" net.json fans.csv | jq -c .counts)"
    for file in words.csv numbers.csv fans.train; do
        expect_json "$unscored" "${run[@]}" net.json $file
    done
    expect_json "$unscored" "${run[@]}" first.json first.csv
    expect_exit 0 '1 column not used' "${run[@]}" net.json words.csv
    expect_json '.error_argmax | round == 67' "${run[@]}" net.json numbers.csv --class-column 4
}

@test "bad input is named" {
    printf 'a,b\n1.5,2.5\n\n0,0\n' >zero.csv
    printf '1.5,2.5\n1,-3\n' >negative.csv
    expect_exit 2 'zero.csv:4: every input is 0' dmnn cluster zero.csv --vigilance 0.9
    expect_exit 2 'negative.csv:2: input 1 is -3' dmnn cluster negative.csv --vigilance 0.9
    expect_exit 2 'needs --vigilance' dmnn cluster "$TABLE_1"
    expect_exit 2 'outside (0, 1]' dmnn cluster "$TABLE_1" --vigilance 0
    expect_exit 2 '--vigilance 1.01' dmnn cluster "$TABLE_1" --vigilance 1.01
    expect_exit 2 'could erase an entire pattern' dmnn cluster "$TABLE_1" --vigilance 0.9 --threshold 0.6
    expect_exit 2 'for slow learning' dmnn cluster "$TABLE_1" --vigilance 0.9 --learning fast --rate 0.1
    expect_exit 2 'for the network of -o' dmnn cluster "$TABLE_1" --vigilance 0.9 --bits 8
}
