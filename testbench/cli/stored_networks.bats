#!/usr/bin/env bats
# The format promise: networks that a release stored give that release's counts. Never regenerate these files.
load ../support/assert

@test "version 1 networks give their recorded counts" {
    local expected network_count=0
    for expected in "$ROOT"/testbench/stored_networks/v1/*.expected; do
        expect_json ".counts == $(jq -c .counts "$expected")" dmnn run "${expected%.expected}.json" \
            "${expected%/*}/$(jq -r .data "$expected")" --engine "$(jq -r .engine "$expected")" --format json
        network_count=$((network_count + 1))
    done
    expect_equal "$network_count" 11
}
