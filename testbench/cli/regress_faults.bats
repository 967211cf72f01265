#!/usr/bin/env bats
# Faults injected into the RTL: each must be detected, and the messages must name its location.
load ../support/assert
load ../support/waves

# expect_detection MODULE TEXT LOCKSTEP_TEXT: the first failure in ./rtl is that module's own test. Lockstep sees the fault too, and
# shrinks it to one input, one neuron and one pattern, which the printed command replays.
expect_detection() {
    expect_exit 1 "The first failure is module.$1: dmnn_$1.v: " dmnn regress --rtl rtl --test module,random.4
    grep '^The first failure' output | grep -qE "$2" || fail "'$2' is not in: $(cat output)"
    grep -E "^random.4 shrinks to 2x1, n = 4, 1 pattern: .*$3" output >shrunk || fail "'$3' is not in: $(cat output)"
    [[ -s $(echo dmnn-failures/random.4/wave.[fv]??) && -s dmnn-failures/random.4/wave.gtkw ]] || fail "no waveform"
    replay=$(grep -A 1 '^Replay it with' output | tail -n 1)
    [[ $replay == "  dmnn check "* ]] || fail "$replay does not use the saved files"
    expect_exit 1 "$(sed 's/.* 1 pattern: //' shrunk)" bash -c "$replay"
}

# edit_modules: makes ./rtl a copy of the RTL, with the lines MODULE SED_SCRIPT of standard input applied to it.
edit_modules() {
    rm -rf rtl && cp -r "$ROOT/rtl" rtl
    while read -r module edit; do
        cp "rtl/dmnn_$module.v" unedited
        sed -i "$edit" "rtl/dmnn_$module.v"
        ! cmp -s "rtl/dmnn_$module.v" unedited || fail "$edit changes nothing in $module"
    done
}

list_passed_tests() {
    awk '$1 == "ok" {print $2}' output | xargs
}

@test "a wrong tap" {
    edited_rtl dmnn_taps.vh "/^ *[37]: /s/_00\(05\|47\)_/_0007_/"
    expect_detection lfsr 'row 3, slot 2 of dmnn_taps.vh' 'rpg.state is .*see dmnn_lfsr.v and dmnn_taps.vh'
}

@test "greater for greater or equal" {
    edited_rtl dmnn_comparator.v 's/pulse = value\[0+:LANES\] | /pulse = value[0+:LANES] \& /'
    expect_detection comparator 'is 0 for value ([0-9]+) and state \1$' 'pulse is 0, expected 1; see dmnn_comparator.v'
}

@test "swapped or lines" {
    edited_rtl dmnn_synaptic_array.vh 's/\.excite(excite), \.inhibit(inhibit)/.excite(inhibit), .inhibit(excite)/'
    expect_detection layer 'counts, neuron [0-9]' 'excitatory is .*see dmnn_layer.v'
}

@test "a window one clock short" {
    edited_rtl dmnn_iteration_counter.v 's/slot + ONE : ONE/slot + ONE : ONE + ONE/'
    expect_detection iteration_counter 'closing is 1, expected 0' '7 of 7 in its window.*see dmnn_iteration_counter.v'
}

@test "a counter not cleared" {
    edited_rtl dmnn_neuron_body.v 's/new_iter || load/load/'
    expect_detection neuron_body 'buffer, neuron [0-9]' 'rnam.count is .*expected 0; see dmnn_neuron_body.v'
}

# Only when it meets a read, which no driver would show.
@test "a dropped bus write" {
    edited_rtl dmnn_axi_slave.v 's/assign write = writing && whole/& \&\& !read/'
    expect_exit 1 '"failed": 2' dmnn regress --rtl rtl --test module,bus.duplex --format json --junit results.xml
    mv output results.json
    expect_json '.tests | map(select(.status == "failed")) | map(.name) == ["module.axi_slave", "bus.duplex"]
        and (.[0].message | test("^dmnn_axi_slave.v: .*dropped"))' cat results.json
    expect_equal "$(xmllint --xpath 'count(//failure)' results.xml)" 2
    open_view "$(jq -r '.tests[-1].trace' results.json)" "$(jq -r '.tests[-1].view' results.json)"
    grep -q '^signal reading=RESULT' displayed.txt # though the idle address lines hold random values
    expect_exit 1 "$(jq -r '.tests[-1].message' results.json)" bash -c "$(jq -r '.tests[-1].replay' results.json)"
}

# The modules are not connected, so one build shows that each of the remaining tests can fail.
# The controller's fault, a missing reset, shows only if registers start at random.
@test "a fault in each other module" {
    edit_modules <<'END'
register s/else if (enable) q/else q/
interconnect s/settled = row/settled = ~row/
loader s/else if (net_load) word/else word/
memory s/level >= WORDS/level > WORDS/
controller /waiting <= 24'd0/d
register_file s/!loaded || busy/!loaded/
parallel_counter s/lower ^ upper ^ carry/lower ^ upper/
accumulator s/ | ~(p ^ m) & borrow//
scaler s/k < 4/k < 3/
END
    expect_exit 1 "3 passed, 21 failed" dmnn regress --rtl rtl --test module --png none.png
    expect_equal "$(list_passed_tests)" "module.comparator module.iteration_counter module.axi_slave"
    grep -qE 'dmnn_interconnect.v: .* lanes, neuron 0, synapse 0 \(lane 0\), is' output
    grep -q '^No picture was drawn' output
}

@test "a pattern count that borrows through only 8 bits" {
    edited_rtl dmnn_controller.v "s/waiting <= waiting - 24'd1/waiting[7:0] <= waiting[7:0] - 8'd1/"
    expect_exit 1 "0 passed, 2 failed" dmnn regress --rtl rtl --test counter.batch,bus.long_batch
    grep -q 'dmnn_controller.v: .*a batch of 256 patterns is still busy' output
}

@test "the top bit of each counter and pointer" {
    edit_modules <<'END'
neuron_body s/b < R; b = b + 1) begin/b < R; b = b + 1) begin if (b == 14) carry = 0;/
iteration_counter s/slot + ONE : ONE/slot + ONE \& 16383 : ONE/
loader s/word <= word + 1'b1/word <= word + 1'b1 \& 4194303/
memory s/tail <= tail + 1'b1/tail <= tail + 1'b1 \& 65535/
controller s/unstored <= OUT_WORDS\[O-1:0\]/& \& 32767/
controller s/waiting <= waiting - 24'd1/waiting <= waiting == 24'h800000 ? 24'd0 : waiting - 24'd1/
sequencer s/waiting <= waiting - 24'd1/waiting <= waiting == 24'h800000 ? 24'd0 : waiting - 24'd1/
END
    expect_exit 1 "0 passed, 7 failed" dmnn regress --rtl rtl --test counter
    expect_equal "$(grep -c 'a batch of 8388608 patterns ended' output)" 2
}

@test "faults that need frozen weights or another depth" {
    edited_rtl dmnn_synapse.v 's/FROZEN != 0 ? WEIGHTS : loaded/loaded/'
    expect_exit 1 "DEPTH = 2, frozen: clock" dmnn regress --rtl rtl --test bus.stalls
    edited_rtl dmnn_memory.v 's/full = level == SIZE\[A:0\]/full = level == SIZE[A:0] \&\& DEPTH < 5/'
    expect_exit 1 "sum, DEPTH = 11: clock" dmnn regress --rtl rtl --test bus.full --png bus.png
    [[ $(head -c 4 bus.png) == *PNG ]] || fail "no picture"
}

@test "a sum neuron's fault keeps its neuron when it shrinks" {
    edited_rtl dmnn_accumulator.v 's/ | ~(p ^ m) & borrow//'
    expect_exit 1 "shrinks to 2x1, n = 4, sum, 1 pattern" dmnn regress --rtl rtl --test random.17
    grep -qE 'neuron 0: rnam.accumulator is -?[0-9]+, expected -[0-9]+; see dmnn_accumulator.v' output
}

@test "a fault in the folded core's line memory shrinks, and replays with check" {
    edited_rtl dmnn_tile_neurons.v 's/if (lines_valid) line_memory/if (lines_valid \&\& was_first) line_memory/'
    expect_exit 1 "0 passed, 1 failed" dmnn regress --rtl rtl --test folded.dense_or
    grep -E 'shrinks to .*tile 6x4, 1 pattern: .*layer 1, tile 2 \(neurons 0 to [0-5], columns [0-9]+ to [0-9]+\), neuron [0-5]: bodies.neurons.lines is .*line memory' output >shrunk
    replay=$(grep -A 1 '^Replay it with' output | tail -n 1)
    [[ $replay == "  dmnn check "*" --tile 6x4 "* ]] || fail "$replay does not use the saved files"
    expect_exit 1 "$(sed 's/.* 1 pattern: //' shrunk)" bash -c "$replay"
}

@test "faults in the folded core's host interface" {
    edit_modules <<'END'
folded_coprocessor s/read_address\[5:2\] < CAPACITY_COUNT/read_address[5:2] <= CAPACITY_COUNT/
folded_coprocessor s/is_early_load || refuse_common_write/refuse_common_write/
folded_coprocessor s/MAX_INPUTS \/ PER_WORD + 2/MAX_INPUTS \/ PER_WORD + 3/
folded_coprocessor s/result_unread <= !clear && (/result_unread <= !rst \&\& (/
sequencer s/else if (start) waiting <= patterns/else if (start) waiting <= patterns[22:0]/
END
    expect_exit 1 "2 passed, 5 failed" dmnn regress --rtl rtl --test "$(printf %s, folded.{registers,download,pace,batches,stalls,full})folded.reset"
}
