# Usage: awk -f check_includes.awk dependencies.txt SOURCE...   Reports each #include that the table does not allow.

function report(location, message) {
    print location ": " message
    failed = 1
}

function get_directory(path) {
    if (path in member_of) return member_of[path]
    sub(/\/[^\/]*$/, "", path)
    return path in member_of ? member_of[path] : path
}

# A row may name only earlier rows, so the table has no cycle.
FILENAME == ARGV[1] && $1 ~ /^[^#].*:$/ {
    directory = substr($1, 1, length($1) - 1)
    allowed[directory] = " " directory " "
    for (i = 2; i <= NF; i++) {
        if (!($i in allowed) && $i != "glib") report(FILENAME ":" FNR, $i " has no earlier row")
        allowed[directory] = allowed[directory] ($i == "glib" ? " glib " : allowed[$i])
    }
}
FILENAME == ARGV[1] {
    if ($2 == "=") member_of[$1] = $3
    next
}

FNR == 1 {
    directory = get_directory(FILENAME)
    if (!(directory in allowed)) report(FILENAME, directory " has no row in " ARGV[1])
}

/^ *# *include *["<]/ && directory in allowed {
    split($0, parts, /["<>]/)
    header = parts[2]
    if (header ~ /^(glib|gio)[.\/-]/) target = "glib"
    else if (header ~ /^(model|sim|testbench|\.\.?)\//) target = get_directory(header)
    else next
    if (!index(allowed[directory], " " target " ")) report(FILENAME ":" FNR, directory " may not include " header)
}

END { exit failed }
