#!/usr/bin/env bats
# dmnn tables and dmnn sweep.
load ../support/assert

run_fast_tables() {
    dmnn tables --engine fast --runs 3 "$@"
}

sweep_xor() {
    dmnn sweep "$ROOT/weights/xor.csv" --targets 1 --runs 2 --iterations 2000 "$@"
}

# get_column TABLE NAME: a column of the experiment's first table in tables.json.
get_column() {
    jq -c --arg t "$1" --arg c "$2" 'first(.sheets[] | select(.table == $t)) | (.columns | index($c)) as $i | [.rows[][$i]]' tables.json
}

# A copy of the installed files, whose weights/ a test may edit.
copy_weights() {
    mkdir share && cp -r "$ROOT/weights" share/
    export DMNN_SHARE=$PWD/share
}

@test "the default tables hold the published figures" {
    run_fast_tables --format json >tables.json
    expect_json '[.sheets[].table] | unique == ["3.1", "3.2", "3.3", "3.4", "3.5", "5.2", "beat", "rules", "seeds", "start"]' cat tables.json
    expect_json '([.summary.rows[][0]] | unique) == ([.sheets[].table] | unique)' cat tables.json
    expect_json '.[:4] == [0.451, 0.549, 0.549, 0.457] and .[20:] == [0.5, 0.563, 0.563, 0.438]' get_column 3.1 Kim
    # sqrt((3 * 0.001^2 + 0.007^2) / 4) at n = 10
    expect_json '.sheets[1].rows[0][:2] == [10, 0.0036]' cat tables.json
    expect_json '.[0] == 2086 and .[23] == 55025' get_column 3.3 Kim
    expect_json '. == [32.2, 55.6, 38.7, 11.7, 30, 26.7, 8.5, 43, 35.3]' get_column 3.4 Kim
    expect_json '.[:4] == [null, 43.3, null, 9.7]' get_column 3.5 Kim
    expect_json '. == [18, 54, 17.5, 52]' get_column 5.2 Malik
    expect_json '[.sheets[] | select(.table == "3.5").title] | all(test("stand-in"))' cat tables.json
    expect_json '[.sheets[] | select(.table == "3.4", .table == "3.5").notes[0]] | all(test("0 to 0.1 .inferred from Table 3.3"))' cat tables.json
    expect_json 'first(.sheets[] | select(.table == "5.2")).notes[0] | test("0 to 0.5")' cat tables.json
    expect_json 'first(.summary.rows[] | select(.[0] == "3.3"))[2] == "fitted"' cat tables.json
    # The range that the digit tables use must be the one that Table 3.3 selects.
    expect_json '[.summary.rows[] | select(.[0] == "start")] | .[0][2] == "not reproduced" and (.[1][3] | startswith("0 to 0.1,"))' cat tables.json
    # A pattern that is correct by the strict rule is correct by the other two.
    expect_json '[.sheets[] | select(.columns[10] == "strict").rows[] | .[10] >= .[4] and .[10] >= .[12]] | length == 25 and all' cat tables.json
    # Seeds change the result, and so does the source.
    expect_json 'first(.sheets[] | select(.table == "seeds")).rows | all(.[3] < .[4]) and .[0][2] != .[1][2]' cat tables.json
}

@test "text opens with the summary and shows one error rule" {
    run_fast_tables 3.4 >text
    expect_equal "$(head -n 1 text)" Summary
    expect_equal "$(grep -m 1 ^network text | xargs)" 'network trained on tested on Kim ours ± agrees single-lfsr ± agrees'
    expect_exit 0 'agrees,strict,±,argmax,±' run_fast_tables 3.4 --format csv
}

@test "the default trainer beats Kim at eight bits" {
    expect_json '.sheets[0].rows | map(select(.[2])) | length == 4 and all(.[3] < .[2] / 4 and .[7] <= 5)' \
        dmnn tables beat --engine fast --runs 8 --format json
}

@test "rtl is the default and agrees with fast" {
    expect_equal "$(dmnn tables 3.4 --runs 3)" "$(run_fast_tables 3.4)"
    expect_exit 2 nowhere dmnn tables 3.4 --runs 2 --rtl nowhere
}

@test "output depends on the seed alone" {
    OMP_NUM_THREADS=1 run_fast_tables 3.1 3.2 5.2 beat >one
    OMP_NUM_THREADS=3 run_fast_tables 3.1 3.2 5.2 beat | cmp - one
    [[ $(run_fast_tables 3.1 3.2 5.2 beat --seed 2) != "$(cat one)" ]]
    expect_equal "$(OMP_NUM_THREADS=1 sweep_xor)" "$(OMP_NUM_THREADS=3 sweep_xor)"
}

@test "verdicts follow the published files" {
    copy_weights
    sed -i 's/^3.2,8/3.2,4/' share/weights/kim/register_lengths.csv
    expect_exit 0 'the encoder is correct for n > 4,not reproduced,0 of 6' dmnn tables 3.2 --engine fast --runs 6 --format csv
    # One hidden layer converges far sooner than two, so the momentum that it is given appears to be the better one.
    printf '%s\n' network,momentum,hidden1,hidden2,iterations dmnn,0,6,4,100 dmnn,0.5,10,0,400 >share/weights/kim/table_3_3.csv
    expect_json '.summary.rows[-1] | .[1:3] == ["momentum trains faster", "reproduced"] and (.[3] | endswith("Kim 0.25"))' \
        dmnn tables 3.3 --runs 6 --format json
    printf '%s\n' network,momentum,hidden1,hidden2,iterations dmnn,0.5,6,4,100 dmnn,0,10,0,400 >share/weights/kim/table_3_3.csv
    expect_exit 0 'momentum trains faster,not reproduced' dmnn tables 3.3 --runs 6 --format csv
    # A start that never converges counts as 30,000 iterations.
    printf '%s\n' network,momentum,hidden1,hidden2,iterations dmnn,0.5,4,0,30000 >share/weights/kim/table_3_3.csv
    expect_exit 0 'fitted,"0 to 1, with misfit 0.00' dmnn tables start --runs 2 --format csv
}

@test "a table is reproduced by its own figures and not by others" {
    copy_weights
    local tables=(dmnn tables 3.4 --engine fast --format json) rates=share/weights/kim/error_rates.csv
    "${tables[@]}" >tables.json
    for offset in 0 30; do
        head -n 1 "$ROOT/weights/kim/error_rates.csv" >"$rates"
        jq -r --argjson offset $offset '.sheets[0].rows | .[:3], .[3:6], .[6:] | ["3.4", .[0][0], .[][4] + $offset] | @csv' tables.json >>"$rates"
        "${tables[@]}" | jq -r '.summary.rows[0][2]'
    done >verdicts
    expect_equal "$(paste -sd, verdicts)" 'reproduced,not reproduced'
}

@test "a damaged published file is named" {
    copy_weights
    echo 3.4,short >>share/weights/kim/error_rates.csv
    expect_exit 2 'error_rates.csv:11: 2 cells' run_fast_tables 5.2
    rm share/weights/kim/error_rates.csv
    expect_exit 2 error_rates.csv run_fast_tables 5.2
}

@test "the sweep covers the sigmoid networks and tests Malik's regions" {
    copy_weights
    printf '%s\n' xor.csv,sigmoid,0.1,0.2,0,0.1,1 encoder.csv,malik,0.1,0.2,0.3,0.3,30000 >>share/weights/kim/sweep_regions.csv
    dmnn tables sweep --runs 2 --format json >tables.json
    expect_json '[.sheets[].title | select(test("sigmoid"))] | length == 6' cat tables.json
    expect_json '[.summary.rows[] | select(.[1] | test("under (1|30000) ")) | .[2] + ": " + .[3][:15]]
        == ["not reproduced: in 0 of 4 cells", "reproduced: in 2 of 2 cells"]' cat tables.json
}

@test "tables rejects invalid options" {
    expect_exit 2 'no table 3.9' dmnn tables 3.9
    expect_exit 2 'does not apply to table beat' dmnn tables beat --spread 1
    expect_exit 2 '--engine ideal: choose from rtl|' dmnn tables --engine ideal
    touch file
    expect_exit 2 file dmnn tables --report file
    expect_exit 0 'by default' dmnn tables --list
}

@test "sweep covers the grid in shards" {
    expect_json '.rows | length == 100 and .[0][:2] == [0.1, 0] and .[99][:2] == [1, 0.9] and all(.[2] + .[3] + .[4] == 2)
        and any(.[2] > 0) and any(.[3] > 0) and any(.[4] > 0)' sweep_xor --format json
    sweep_xor -o all.csv
    for shard in 1 2 3; do sweep_xor --shard $shard/3 --format csv; done | sort -u | cmp - <(sort all.csv)
}

@test "sweep follows a connection matrix" {
    printf '%s\n' '0 0 0 0 0.45 1' '0 1 0 0 0.55 1' '1 0 0 0 0.55 1' '1 1 0 0 0.45 1' >x.pat
    printf '%s\n' 100000 010000 110001 110001 001101 000001 >x.cnf
    expect_json 'any(.rows[]; .[2] > 0)' dmnn sweep x.pat --runs 1 --iterations 2000 --format json
    printf '%s\n' 100000 010000 100001 100001 001101 000001 >x.cnf # without the second input there is no XOR
    expect_json 'all(.rows[]; .[2] == 0)' dmnn sweep x.pat --runs 1 --iterations 2000 --format json
}

@test "sweep rejects invalid options" {
    cp "$ROOT/weights/xor.csv" .
    expect_exit 2 xor.csv dmnn sweep xor.csv --targets 1 -o xor.csv
    cmp xor.csv "$ROOT/weights/xor.csv"
    expect_exit 2 '--hidden 4x' sweep_xor --hidden 4x
    expect_exit 2 '--shard' sweep_xor --shard 1/2 --report page
    expect_exit 2 missing.csv dmnn sweep missing.csv
}

# Prints the page as the browser has parsed it.
dump_dom() {
    local sandbox=()
    ((EUID)) || sandbox=(--no-sandbox)
    chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir="$PWD/profile" "${sandbox[@]}" --dump-dom "file://$PWD/$1"
}

@test "report is one page that opens with the summary" {
    run_fast_tables 3.2 bits --report page >/dev/null
    expect_equal "$(ls page)" index.html
    expect_equal "$(grep -cE 'src=|href=|url\(|<script' page/index.html)" 0
    dump_dom page/index.html >dom
    expect_equal "$(grep -m 2 '<h2>' dom | paste -s)" $'<h2>Summary</h2>\t<h2>Terms</h2>'
    expect_equal "$(grep -c '<table>' dom) $(grep -c 'class="series"' dom) $(grep -c 'class="digits"' dom)" '4 6 6'
    expect_exit 0 'the encoder is correct for n &gt; 8</td>' cat dom
    expect_equal "$(grep -o 'r="4"' dom | wc -l)" 3 # Kim's points at n = 8 and 9, and their legend
}

@test "a report replaces only an unedited report" {
    run_fast_tables 3.2 --report page >/dev/null
    sweep_xor --report page >/dev/null
    grep -q 'Sweep of' page/index.html
    sed -i 's/Sweep of/My sweep of/' page/index.html
    mkdir site && echo '<!DOCTYPE html><p>home' >site/index.html
    for directory in page site; do
        cp $directory/index.html before
        expect_exit 2 $directory/index.html run_fast_tables 3.2 --report $directory
        expect_exit 2 $directory/index.html sweep_xor --report $directory
        cmp before $directory/index.html
    done
}

@test "sweep replaces only a sweep" {
    for format in table csv json; do
        sweep_xor --shard 1/100 --format $format -o sweep.$format
        sweep_xor --shard 2/100 --format $format -o sweep.$format
    done
    echo rate,momentum >notes.csv
    expect_exit 2 notes.csv sweep_xor -o notes.csv
    expect_equal "$(cat notes.csv)" rate,momentum
}

@test "report shades the sweep and keeps names as text" {
    cp "$ROOT/weights/xor.csv" '<i>&amp;.csv'
    dmnn sweep '<i>&amp;.csv' --targets 1 --runs 2 --iterations 2000 --report page >/dev/null
    dump_dom page/index.html >dom
    expect_exit 0 '<h2>Sweep of &lt;i&gt;&amp;amp;.csv: mean' cat dom
    (($(grep -o 'background:hsl' dom | wc -l) > 100))
}
