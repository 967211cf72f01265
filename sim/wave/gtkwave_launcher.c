#include "sim/wave/gtkwave_launcher.h"

#include <stdlib.h>

#include "sim/os/filesystem.h"
#include "sim/os/subprocess.h"
#include "sim/wave/gtkw_writer.h"

enum { SCREEN_MARGIN = 200 }; // pixels around the window

bool wave_check_fst_tools(dmnn_error *error) {
    return dmnn_find_tool("vcd2fst", "gtkwave", NULL, error);
}

bool wave_check_png_tools(dmnn_error *error) {
    return dmnn_find_tool("gtkwave", "gtkwave", NULL, error) && dmnn_find_tool("xvfb-run", "xvfb", NULL, error) &&
           dmnn_find_tool("xauth", "xauth", NULL, error);
}

bool wave_check_viewer(dmnn_error *error) {
    return dmnn_find_tool("gtkwave", "gtkwave", NULL, error) &&
           (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") ||
            DMNN_FAIL(error, "--open: there is no display; use --png FILE or --text"));
}

bool wave_convert_to_fst(const char *directory, dmnn_error *error) {
    return dmnn_run_process_in(directory, (const char *[]){"vcd2fst", WAVE_SCRATCH_VCD, WAVE_SCRATCH_FST, NULL}, error);
}

bool wave_render_png(const char *directory, size_t window_height, dmnn_error *error) {
    dmnn_string_buffer script, settings;
    if (!dmnn_get_share_path("waves/picture.tcl", &script, error) ||
        !dmnn_get_share_path("waves/gtkwaverc", &settings, error))
        return false;
    const dmnn_string_buffer screen =
        dmnn_string_format("-screen 0 %dx%zux24", WAVE_WINDOW_WIDTH + SCREEN_MARGIN, window_height + SCREEN_MARGIN);
    // clang-format off
    const char *const argv[] = {
        // Without --auth-file, xvfb-run leaves Xvfb running if `directory` is removed before it ends.
        "xvfb-run", "--auto-servernum", "--auth-file", "Xauthority", "--server-args", screen.text,
        "env", "GDK_BACKEND=x11", "GDK_SCALE=1", "GSETTINGS_BACKEND=memory", "NO_AT_BRIDGE=1", // ignore the desktop
        "timeout", "--foreground", "120",
        "gtkwave", "--rcfile", settings.text, "--script", script.text, WAVE_SCRATCH_VCD, WAVE_SCRATCH_VIEW, NULL};
    // clang-format on
    return dmnn_run_process_in(directory, argv, error);
}

bool wave_open_viewer(const char *trace_path, const char *view_path, dmnn_error *error) {
    const char *const argv[] = {"gtkwave", "--rcvar=fill_waveform on", trace_path, view_path, NULL};
    return dmnn_run_process(argv, NULL, NULL, error);
}
