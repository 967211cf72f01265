# Reads survivors.tsv, each ./DESIGN/mutants.ys, and the results from stdin. Prints the scores and the survivors, and
# writes out/mutants.tsv.
function read_source_line(file, number,    text) {
    while (number-- > 0) getline text <file
    close(file)
    sub(/^ */, "", text)
    return text
}

function get_option(command, name) {
    return match(command, " -" name " [^ ]+") ? substr(command, RSTART + length(name) + 3, RLENGTH - length(name) - 3) : ""
}

function find_reason(file, text,    i) {
    for (i = 1; i <= reason_count; i++)
        if (file == "rtl/" reason_file[i] && index(text, reason_text[i])) return reason[i]
    unexplained_count++
    return "NOT EXPLAINED: add a test that kills it, or a line to survivors.tsv"
}

function format_row(group,    detected, eligible) {
    detected = counts[group, "killed"] + counts[group, "disproved"]
    eligible = detected + counts[group, "survived"]
    return sprintf("%-26s %7d %10d %7d %9d %8d %6.1f%%", group, eligible + counts[group, "equivalent"],
                   counts[group, "equivalent"], counts[group, "killed"], counts[group, "disproved"],
                   counts[group, "survived"], eligible ? int(1000 * detected / eligible) / 10 : 100)
}

BEGIN { FS = OFS = "\t"; print "design", "mutant", "source", "fault", "result", "reason" >"out/mutants.tsv" }

FILENAME == ARGV[1] {
    if (!/^#/) { reason_file[++reason_count] = $1; reason_text[reason_count] = $2; reason[reason_count] = $3 }
    next
}
FILENAME ~ /mutants\.ys$/ { commands[FILENAME, FNR] = $0; next }
{
    command = commands["./" $1 "/mutants.ys", $2]
    match(command, /rtl\/[^:]*:[0-9]+/)
    location = substr(command, RSTART, RLENGTH)
    split(location, parts, ":")
    wire = get_option(command, "wire")
    fault = get_option(command, "mode") " on pin " get_option(command, "port")
    if (wire != "") fault = fault ", " wire "[" get_option(command, "wirebit") "]"
    if ($3 == "survived") {
        text = read_source_line(parts[1], parts[2])
        $4 = find_reason(parts[1], text)
        survivors = survivors sprintf("\n%s: mutant %d of %s, %s\n    %s\n    %s\n", location, $2, $1, fault, text, $4)
    }
    print $1, $2, location, fault, $3, $4 >"out/mutants.tsv"
    if (!($1 in designs)) design_order[designs[$1] = ++design_count] = $1
    file = substr(parts[1], 5)
    files[file]
    counts[file, $3]++
    counts[$1, $3]++
    counts["all", $3]++
}

END {
    printf "%-26s %7s %10s %7s %9s %8s %7s\n", "", "mutants", "equivalent", "killed", "disproved", "survived", "score"
    fflush()
    for (file in files) print format_row(file) | "sort"
    close("sort")
    for (i = 1; i <= design_count; i++) {
        print format_row(design = design_order[i])
        failed = failed || counts[design, "survived"] * 199 > counts[design, "killed"] + counts[design, "disproved"]
    }
    print format_row("all") "\n" survivors
    failed = failed || unexplained_count
    printf "%s  %d survivors (limit: 0.5%% per design), %d not explained\n", failed ? "FAIL" : "ok  ",
           counts["all", "survived"], unexplained_count
    exit failed
}
