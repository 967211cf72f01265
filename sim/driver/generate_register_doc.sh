#!/usr/bin/env bash
# Usage: generate_register_doc.sh RTL_DIRECTORY PAGE.md   Prints the page with its register maps regenerated.
# shellcheck disable=SC2016 # the backticks are Markdown
set -euo pipefail

# print_table HEADER SED_SCRIPT FILE
print_table() {
    printf '\n| %s |\n|%s\n' "${1//,/ | }" "$(sed -E 's/[^,]+,?/---|/g' <<<"$1")"
    sed -nE "$2" "$3"
}

print_register_map() {
    print_table offset,register,access,meaning 's/^localparam \S+ REG_(\w+) = 12.h(\w+); +\/\/ ([a-z, ]+): (.*)/| 0x\2 | `\1` | \3 | \4 |/p' "$1"
    if [[ $1 == *folded* ]]; then
        print_table 'group,name,index or lowest bit,meaning' "$field_row" "$1"
    else
        print_table 'register,field,lowest bit,meaning' "$field_row" "$1"
        print_table constant,value,meaning 's/^localparam \S+ (\w+) = 32.h(\w+); +\/\/ (.*)/| `\1` | 0x\2 | \3 |/p' "$1"
    fi
    echo
}

field_row='s/^localparam integer ([A-Z]+)_(\w+) = (\w+); +\/\/ (.*)/| `\1` | `\2` | \3 | \4 |/p'
sed '/^<!-- generated from/,/^<!-- end of generated/{/^<!--/!d}' "$2" | while IFS= read -r line; do
    printf '%s\n' "$line"
    if [[ $line =~ ^'<!-- generated from rtl/'([a-z_.]+) ]]; then
        print_register_map "$1/${BASH_REMATCH[1]}"
    fi
done
