# Writes what GTKWave displays to displayed.txt: the cursor, the named markers, and each row with its value at the
# cursor. Times are in clocks.
for {set iteration 0} {$iteration < 5} {incr iteration} {
    after 20
    gtkwave::nop
}
set report [open displayed.txt w]
puts $report "cursor [expr {[gtkwave::getMarker] / 1000}]"
if {[gtkwave::getWindowStartTime] <= [gtkwave::getMarker] && [gtkwave::getMarker] < [gtkwave::getWindowEndTime]} {
    puts $report "the cursor is in sight"
}
foreach marker {A B C D E F} {
    if {[gtkwave::getNamedMarker $marker] >= 0} {
        puts $report "marker [expr {[gtkwave::getNamedMarker $marker] / 1000}]"
    }
}
for {set row 0} {$row < [gtkwave::getTotalNumTraces]} {incr row} {
    # 0x20200: a blank row, or the stretch of a plot
    if {[gtkwave::getTraceFlagsFromIndex $row] & 0x20200} {
        puts $report "title [gtkwave::getTraceNameFromIndex $row]"
    } else {
        puts $report "signal [gtkwave::getTraceNameFromIndex $row]=[gtkwave::getTraceValueAtMarkerFromIndex $row]"
    }
}
close $report
gtkwave::/File/Quit
