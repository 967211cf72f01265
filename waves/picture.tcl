# Saves GTKWave's window as picture.png. GTKWave runs for ever unless its script quits, so this one quits after an error too.
if {[catch {
    # The window needs a few iterations of its event loop to take its size and draw.
    for {set iteration 0} {$iteration < 10} {incr iteration} {
        after 20
        gtkwave::nop
    }
    gtkwave::/File/Grab_To_File picture.png
} message]} {
    puts stderr "error: $message"
    exit 1
}
gtkwave::/File/Quit
