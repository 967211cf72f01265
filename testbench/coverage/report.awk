# Reads, for each design, its live points and then Verilator's counters from each power-up. Prints the coverage per module,
# and writes out/points.tsv. A line counts once, whichever instance ran it; a bit counts in every instance.
function get_field(key) {
    return match($0, "\001" key "\002[^\001']*") ? substr($0, RSTART + length(key) + 2, RLENGTH - length(key) - 2) : ""
}

function record_point(point, is_live, is_hit) {
    if (is_live && is_hit) result[point] = "covered"
    else if (is_live && result[point] != "covered") result[point] = "missed"
    else if (result[point] == "") result[point] = "left out"
}

function format_row(name, file,    bits, toggled, below_target) {
    bits = counts[file, "bit", "covered"] + counts[file, "bit", "missed"]
    toggled = bits ? 100 * counts[file, "bit", "covered"] / bits : 100
    below_target = counts[file, "line", "missed"] || toggled < 95
    failed = failed || below_target
    return sprintf("%-26s %5d %6d %8d %8d %6d %8d %7.1f%%%s", name, counts[file, "line", "covered"],
                   counts[file, "line", "missed"], counts[file, "line", "left out"], counts[file, "bit", "covered"],
                   counts[file, "bit", "missed"], counts[file, "bit", "left out"], toggled, below_target ? "  FAIL" : "")
}

$1 == "design" { design = $2 }
$1 == "live" { live[design, $2] }
$1 == "C" && !((design, $0) in repeated) {
    repeated[design, $0]
    location = get_field("f") ":" get_field("l")
    description = get_field("o")
    if (get_field("page") !~ /^v_toggle/) {
        record_point(location "\tline\t" description " at column " get_field("n"), (design, location ":" get_field("n")) in live, $NF > 0)
    } else if (description !~ /:1->0$/) {
        # The first rise may only be from the simulator's initial zero, so a fall and another rise must follow.
        # Newer Verilators count rises and falls apart.
        required_toggles = sub(/:0->1$/, "", description) ? 2 : 3
        bit = get_field("h") "." description (description ~ /\]$/ ? "" : "[0]")
        gsub(/genblk[0-9]+\./, "", bit)
        sub(/^(TOP\.)?dmnn_(folded_)?coprocessor\./, "", bit)
        record_point(location "\tbit\t" bit " in " design, (design, bit) in live, $NF >= required_toggles)
    }
}

END {
    listing = "sort -V >out/points.tsv"
    for (point in result) {
        print point "\t" result[point] | listing
        split(point, part, "\t")
        sub(/:.*/, "", part[1])
        files[part[1]]
        counts[part[1], part[2], result[point]]++
        counts["", part[2], result[point]]++
    }
    close(listing)
    printf "%-26s %-21s   %s\n", "", "lines and branches", " bits"
    printf "%-26s %5s %6s %8s %8s %6s %8s\n", "module", "run", "missed", "left out", "toggled", "missed", "left out"
    fflush()
    for (file in files) print format_row(substr(file, 5), file) | "sort"
    close("sort")
    print format_row("all", "")
    fflush()
    system("sed -n 's/\tline\t\\(.*\\)\tmissed$/: never ran: \\1/p' out/points.tsv")
    failed = failed || !counts["", "line", "covered"] || !counts["", "bit", "covered"]
    print failed ? "FAIL  points.tsv names each miss" : "ok    every line, and at least 95% of each module's bits"
    exit failed
}
