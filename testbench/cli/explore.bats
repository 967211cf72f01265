#!/usr/bin/env bats
# dmnn explore.
load ../support/assert

# Two classes that overlap, and a cache of this test's own, in which no training is stored yet.
create_data() {
    awk 'BEGIN { srand(3); print "a,b,class"
                 for (i = 0; i < 90; i++) print rand() + i % 2 * 0.6 "," rand() "," (i % 2 ? "p" : "q") }' >data.csv
    export XDG_CACHE_HOME=$PWD/cache
}

explore() {
    dmnn explore data.csv --epochs 20 --folds 3 "$@"
}

@test "every combination is trained, with the costs that info gives" {
    create_data
    explore --bits 4,6-7 --neuron sum,or --source lfsr,sobol --hidden 2 --hidden 3,2 --format json >designs.json
    expect_json '[.rows[][:5]] | length == 24 and (unique | length == 24) and .[0] == ["3x2x2", "or", "lfsr", "own", 4]
        and .[23] == ["3x3x2x2", "sum", "sobol", "own", 7]' cat designs.json
    expect_json '.rows | all(.[5] == pow(2; .[4] - 1) - 1 and .[8] == .[5] + 1 and .[10] == null)' cat designs.json
    # shellcheck disable=SC2016
    expect_json '[.rows[] | {costs: [.[6], .[8], .[9]], front: (.[11] == "yes")}] as $all | $all | any(.front) and any(.front | not)
        and all(. as $d | .front == ($all | all(.costs == $d.costs or ([.costs, $d.costs] | transpose | any(.[0] > .[1])))))' cat designs.json
    dmnn train data.csv --epochs 20 --hidden 3,2 --bits 7 --neuron sum --source sobol -o net.json >/dev/null
    expect_equal "$(dmnn info net.json --format json | jq .estimated_logic_cells)" "$(jq '.rows[23][9]' designs.json)"
}

@test "the error and its interval are those of train's cross-validation" {
    create_data
    local options=(--bits 6 --hidden 3 --neuron sum --seed 4 --format json) expected
    # The three folds have equal sizes. Student's t for 2 degrees of freedom is 4.303.
    expected=$(dmnn train data.csv --epochs 20 --folds 3 "${options[@]}" |
        jq -c '.cross_validation | [.error_argmax, 4.303 * .standard_deviation / (3 | sqrt)]')
    expect_json "$expected as [\$mean, \$half_width] | .rows[0] | \$mean > 0 and (.[6] - \$mean | fabs) < 0.01
        and (.[7] - \$half_width | fabs) < 0.02" explore "${options[@]}"
}

@test "a regression is compared by its RMS error" {
    export XDG_CACHE_HOME=$PWD/cache
    seq 0 999 | awk '{ print $1 "," 3 * $1 + 7 }' >data.csv
    # The mean of a uniform target is 1 / sqrt(12) = 29% of its range away.
    expect_json '.columns[6] == "RMS error %" and .rows[0][6] < 10 and (.notes[0] | test("the mean, has (2[7-9]|3[01])"))' \
        dmnn explore data.csv --targets 1 --bits 7 --hidden 2 --folds 2 --epochs 20 --format json
}

@test "shards and threads give the same rows" {
    create_data
    local options=(--bits 4-6 --hidden 2 --lfsr 'own,shared' --format csv)
    OMP_NUM_THREADS=1 XDG_CACHE_HOME=$PWD/other explore "${options[@]}" >all.csv
    for shard in 1 2; do OMP_NUM_THREADS=3 explore "${options[@]}" --shard $shard/2; done >shards.csv
    expect_equal "$(cut -d, -f-11 shards.csv | sort -u)" "$(cut -d, -f-11 all.csv | sort)"
    expect_equal "$(grep -c ',$' shards.csv)" 6 # a shard has no front
    explore "${options[@]}" 2>warnings | cmp - all.csv
    grep -q '18 of 18 trainings' warnings
}

@test "a killed run resumes, and other data or options do not" {
    create_data
    local options=(--bits 4-9 --hidden 8 --epochs 200 --folds 2 --format csv)
    OMP_NUM_THREADS=1 dmnn explore data.csv "${options[@]}" >/dev/null &
    until compgen -G 'cache/dmnn/*-explore' >/dev/null; do
        kill -0 $!
        sleep 0.01
    done
    kill -KILL $!
    wait $! || true
    dmnn explore data.csv "${options[@]}" >resumed.csv 2>warnings
    grep -qE ' ([1-9]|1[01]) of 12 trainings' warnings
    XDG_CACHE_HOME=$PWD/other dmnn explore data.csv "${options[@]}" | cmp - resumed.csv
    {
        explore --bits 4 --hidden 2
        explore --bits 4 --hidden 2 --seed 2
        explore --bits 4 --hidden 2 --regularisation 0.1
        sed -i '2s/^[^,]*/0.5/' data.csv
        explore --bits 4 --hidden 2
    } >/dev/null 2>warnings
    [[ ! -s warnings ]]
}

@test "the plots have a series per circuit, and replace only their own kind" {
    create_data
    explore --bits 4-5 --hidden 2 --neuron or,sum --report page --plot plots.svg >/dev/null
    for file in page/index.html plots.svg; do
        expect_equal "$(grep -c 'class="series"' $file) $(grep -c '>sum</text>' $file)" '6 2'
        expect_equal "$(grep -c nan $file)" 0
    done
    expect_equal "$(grep -c '<table>' page/index.html)" 1
    explore --bits 4 --hidden 2 --plot plots.svg >/dev/null
    echo '<svg/>' >mine.svg
    expect_exit 2 mine.svg explore --plot mine.svg
    expect_equal "$(cat mine.svg)" '<svg/>'
}

@test "synthesis agrees with the estimate" {
    create_data
    expect_json '.rows[0] | (.[9] / .[10] - 1 | fabs) <= 0.15' explore --bits 4 --hidden 2 --synth --format json
}

@test "invalid options are rejected before any training" {
    create_data
    for bits in 3 9-4 4- 4,,5 4-17 ''; do
        expect_exit 2 "--bits $bits" explore --bits "$bits"
    done
    expect_exit 2 '--neuron or,xor' explore --neuron or,xor
    expect_exit 2 '--hidden 4x' explore --hidden 2 --hidden 4x
    expect_exit 2 explore explore --hidden conv2x3,4
    expect_exit 2 'more than 32 times' explore --hidden={1..33}
    expect_exit 2 'the limit is 2000' explore --hidden={1..32} --bits 4-16 --neuron or,sum --source lfsr,sobol --lfsr own,shared
    expect_exit 2 'only 90 patterns' dmnn explore data.csv --folds 91
    expect_exit 2 '--shard' explore --shard 1/2 --report page
    [[ -z $(compgen -G 'cache/dmnn/*-explore') ]]
}
