#!/usr/bin/env bats
# Tables as users have them give the right result by default, or exit 2 with the option that settles the reading.
load ../support/assert

# print_trees HEADER AWK_CELLS [FIRST_ID]: 60 rows of three separable classes, sorted by class. The cells may use the row
# number id, the class's name c and number k, and the measurements a and b, of which only a tells the class.
print_trees() {
    [[ -z $1 ]] || echo "$1"
    awk -v OFS=, -v first="${3:-1}" 'BEGIN { split("ash elm oak", names, " ")
        for (i = 0; i < 60; i++) { id = first + i; k = int(i / 20); c = names[k + 1]
            a = 10 * k + i * 7 % 5 + 0.5; b = i * 11 % 13 + 0.25; print '"$2"' } }'
}

# print_rows HEADER COUNT AWK_CELLS: the cells may use the row index i.
print_rows() {
    echo "$1"
    awk -v OFS=, -v OFMT=%.12g -v count="$2" 'BEGIN { for (i = 0; i < count; i++) print '"$3"' }'
}

train() {
    dmnn train "$@" --hidden 8 -o net.json >train.log 2>&1 || fail "$(cat train.log)"
}

run_fast() {
    dmnn run net.json "$@" --engine fast --format json
}

# expect_clean_result FILE [OPTION...]: training on FILE and running it gives the counts of the plain table, and no error.
expect_clean_result() {
    if [[ ! -e clean.counts ]]; then
        print_trees a,b,tree 'a, b, c' >clean.csv
        train clean.csv
        run_fast clean.csv | jq -c .counts >clean.counts
    fi
    train "$@"
    expect_json ".counts == $(cat clean.counts) and .error_argmax == 0" run_fast "$1"
}

# expect_refusal TEXT FILE [OPTION...]
expect_refusal() {
    expect_exit 2 "$1" dmnn train "${@:2}" -o refused.json
    [[ ! -e refused.json ]]
}

# expect_value FILE ROW EXPECTED TOLERANCE [OPTION...]: the network's value for that row, from 0, in the target's units.
expect_value() {
    expect_json "(.counts[$2][0] / 255 * $(jq '.targets[0] | .high - .low' net.json) + $(jq '.targets[0].low' net.json) - $3
        | fabs) < $4" run_fast "$1" "${@:5}"
}

@test "inputs give the same result in any unit" {
    print_trees a,b,tree 'a / 1e5, b / 1e5, c' >small.csv
    expect_clean_result small.csv
    printf '%s\n' purity,class 0.9971,low 0.9974,low 0.9992,high 0.9996,high >narrow.csv
    train narrow.csv
    expect_json '.error_argmax == 0' run_fast narrow.csv
}

@test "targets give the same fit in any unit" {
    print_rows force,strain 50 'i, 300 + 20 * i' >large.csv
    print_rows force,strain 50 'i, (300 + 20 * i) / 1e6' >small.csv
    train large.csv --targets 1
    run_fast large.csv | jq -c .counts >large.counts
    train small.csv --targets 1
    expect_json ".counts == $(cat large.counts)" run_fast small.csv
    expect_value small.csv 25 0.0008 0.00003
}

@test "rare classes in a tail stay apart" {
    print_rows amps,state 240 'i % 12 == 0 ? 200 + i % 7 ",fault" : i % 12 == 1 ? 90 + i % 7 ",warn" : 20 + i % 5 ",ok"' >tails.csv
    train tails.csv
    expect_json '.error_argmax == 0' run_fast tails.csv
}

@test "an outlying target leaves the other rows fitted" {
    print_rows area,rent 100 'i % 50, i == 70 ? 8e6 : 400 + 10 * (i % 50)' >outlier.csv
    train outlier.csv --targets 1
    grep -q '1 outlying target' train.log
    expect_value outlier.csv 20 600 20
}

@test "a total row is not a pattern" {
    print_rows id,x,y 40 'i, i % 10, 3 * (i % 10) + 2' >plain.csv
    train plain.csv --targets 1
    mv net.json plain.json
    train <(cat plain.csv && echo Total,180,620) --targets 1
    cmp net.json plain.json
}

@test "headers of numbers are headers" {
    print_trees 2021,2022,stand 'a, b, c' >years.csv
    expect_clean_result years.csv
    print_trees 480,620,stand 'a, b, c' >wavelengths.csv
    expect_clean_result wavelengths.csv
    print_trees 0,1,2 'a, b, k' >frame.csv
    expect_clean_result frame.csv
    expect_clean_result frame.csv --header yes
}

@test "a header that starts with a hash names the columns" {
    print_trees '# of rings,b,tree' 'a, b, c' >hash.csv
    expect_clean_result hash.csv
    expect_json ".counts == $(cat clean.counts)" run_fast <(print_trees 'b,# of rings,tree' 'b, a, c')
}

@test "the headers of joined files are not patterns" {
    print_rows sky,wind,sail 12 'i % 2 ? "clear" : "grey", i % 3 ? "light" : "gale", i % 3 ? "yes" : "no"' >part.csv
    cat part.csv part.csv >joined.csv
    train joined.csv
    expect_json '.classes == ["no", "yes"]' cat net.json
    expect_json '.patterns == 24 and .error_argmax == 0' run_fast joined.csv
}

@test "a row counter is not an input" {
    print_trees index,a,b,tree 'id, a, b, c' 0 >frame.csv
    expect_clean_result frame.csv
    print_trees plot_id,a,b,tree 'id, a, b, c' >counted.csv
    expect_clean_result counted.csv
    expect_json ".counts == $(cat clean.counts)" run_fast <(print_trees plot_id,a,b,tree 'id, a, b, c' 61)
}

@test "one-hot classes need their option" {
    print_trees a,b,ash,elm,oak 'a, b, k == 0, k == 1, k == 2' >one_hot.csv
    expect_refusal '--one-hot 3' one_hot.csv
    expect_clean_result one_hot.csv --one-hot 3
    expect_json '.classes == ["ash", "elm", "oak"]' cat net.json
}

@test "a last column that is not the class is refused" {
    expect_refusal --class-column <(print_trees species,a,girth 'c, a, int(b / 2)')
    expect_refusal --class-column <(print_trees '' 'k, 0, 255 * (i % 2), 0, 90 * (i % 3), 0, 255, i % 4, 0, 0, 0, i % 9 ? 0 : 255')
    expect_refusal '--targets 1' <(print_rows x,target 40 'i / 4, 50 + 9 * i')
    expect_refusal LIBSVM <(print_trees '' 'k " 1:" a " 2:" b')
    expect_refusal ARFF <(printf '%s\n' '% trees' '@relation trees' '@attribute a real' @data && print_trees '' 'a, c')
}

@test "an identifier in a file to run is not read as an input" {
    print_rows id,u,v,y 60 'i + 1, i * 7 % 10, i * 5 % 9, 2 * (i * 7 % 10) + i * 5 % 9' >sums.csv
    train sums.csv --targets 1
    printf '%s\n' 1,6,3 2,4,2 3,1,8 >new.csv
    expect_exit 2 '--ignore-columns 1' run_fast new.csv
    expect_value new.csv 0 15 1 --ignore-columns 1
}

@test "one column may have decimal commas" {
    print_rows x,y 50 'i / 5, 3 * i / 5' >line.csv
    train line.csv --targets 1
    printf '%s\n' x 1,5 7,9 >comma.csv
    expect_json ".counts == $(run_fast <(printf '%s\n' x 1.5 7.9) | jq -c .counts)" run_fast comma.csv
    expect_value comma.csv 1 23.7 1
}

@test "decorated numbers are numbers" {
    print_trees 'a;b;tree' '(k ? sprintf("%.3f", a / 10) : 100 * a) ";" 100 * b - 25 ";" c' | sed -E 's/;1([0-9]{3});/;1.\1;/' >thousands.csv
    expect_clean_result thousands.csv
    print_trees a,b,tree '"$" a, b "%", c' >decorated.csv
    expect_clean_result decorated.csv
}

@test "dashes and nan are missing numbers" {
    print_trees a,b,tree 'a, i % 9 ? b : "?", c' >missing.csv
    train missing.csv
    mv net.json missing.json
    for mark in - nan; do
        train <(sed "s/?/$mark/" missing.csv)
        cmp net.json missing.json
    done
}

@test "a header one cell short means row names" {
    print_trees '"a" "b" "tree"' '"\"" id "\" " a " " b " \"" c "\""' >table.txt
    expect_clean_result table.txt
}

@test "bit strings are refused" {
    expect_refusal 'give each bit a column' <(printf '%s\n' word,parity 000,even 001,odd 010,odd 011,even)
}

@test "letter case does not make new categories" {
    print_rows sex,x,class 20 'i % 2 ? "M" : "F", i % 7, i % 2 ? "a" : "b"' >upper.csv
    train upper.csv
    expect_json '.error_argmax == 0' run_fast <(tr MF mf <upper.csv)
    train <(printf '%s\n' x,class 1,Так 2,так 8,Ні 9,ні)
    expect_json '.classes == ["Ні", "Так"]' cat net.json
}

@test "codes that are equal as numbers are different classes" {
    printf '%s\n' x,section 1,3.1 2,3.1 8,3.10 9,3.10 >codes.csv
    expect_refusal --class-column codes.csv
    train codes.csv --class-column section
    expect_json '.classes == ["3.1", "3.10"]' cat net.json
    expect_json '.error_argmax == 0' run_fast codes.csv
}

@test "thousands of numbered classes are refused" {
    print_rows x,class 18000 'i % 97, i' >many.csv
    expect_refusal '--targets 1' many.csv
    expect_refusal 'the limit is 10000' many.csv --class-column class
}
