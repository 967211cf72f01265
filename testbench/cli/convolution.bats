#!/usr/bin/env bats
# Convolutional networks at the command line. Expected counts are worked out by hand from docs/model.md.
load ../support/assert

# The example in docs/files.md, with full-scale output weights so that its counts do not depend on the seeds.
write_edge_network() {
    echo '{"format": "dmnn", "version": 2, "bits": 7, "neuron": "sum", "input_shape": [3, 3, 1],
           "layers": [{"kernel": 2, "shift": 1, "weights": [[1, 1, -1, -1, 0], [1, -1, 1, -1, 0]]},
                      {"pool": 2}, {"shift": 1, "offset": 32, "weights": [[1, -1, 0]]}]}' >edges.json
    printf '%s\n' 1,1,1,1,1,1,0,0,0 1,0,0,1,0,0,1,0,0 0,0,0,0,0,0,0,0,0 >images.csv
}

# An edge gives its filter 63, so the output is floor(63 / 2) + 32, floor(-63 / 2) + 32, or 32 without an edge.
@test "fast and ideal run a convolution and a pool" {
    write_edge_network
    expect_json '.counts == [[63], [0], [32]]' dmnn run edges.json images.csv --engine fast --format json
    expect_json '[.counts[][] * 2 | round] == [126, 1, 64]' dmnn run edges.json images.csv --engine ideal --format json
}

@test "info shows the circuit and the geometry of each layer" {
    write_edge_network
    expect_json '.shape == "3x3x1,conv2x2p0,pool2,1" and .neuron == "sum" and .source == "lfsr" and .products == 43 and
        [.layers.rows[][8:]] == [[1, 0, null, 2, 1, 0, "2x2x2"], [1, 32, 2, null, null, null, "1x1x1"]]' \
        dmnn info edges.json --format json
    expect_exit 0 'input_shape 3x3x1' dmnn info edges.json
}
