#include "sim/wave/vcd_writer.h"

#include <inttypes.h>
#include <string.h>

#include "model/util/macros.h"
#include "sim/wave/viewport.h"

static void write_identifier(size_t row, FILE *file) {
    do
        putc_unlocked('A' + (int)(row % 26), file);
    while (row /= 26);
}

// Leaves the scopes of the name `from` and enters those of `to`. Returns the rest of `to`.
static const char *change_scope(const char *from, const char *to, FILE *file) {
    for (size_t length; length = strcspn(to, "."), to[length] && strncmp(from, to, length + 1) == 0;)
        from += length + 1, to += length + 1;
    while ((from = strchr(from, '.')) && from++)
        fputs("$upscope $end\n", file);
    for (const char *dot; (dot = strchr(to, '.')); to = dot + 1)
        fprintf(file, "$scope module %.*s $end\n", (int)(dot - to), to);
    return to;
}

static void write_declarations(const wave_trace *trace, FILE *file) {
    fputs("$version dmnn " DMNN_VERSION " $end\n$timescale 1ps $end\n", file);
    dmnn_string_buffer previous_name = {""};
    for (size_t i = 0; i < trace->row_count; i++) {
        const wave_row *row = &trace->rows[i];
        if (row->kind != WAVE_SIGNAL_ROW)
            continue;
        const dmnn_string_buffer name = wave_get_row_name(trace, row);
        const char *leaf = change_scope(previous_name.text, name.text, file);
        const int length = (int)strcspn(leaf, "[");
        const bool is_real = row->format == WAVE_REAL;
        fprintf(file, "$var %s %u ", is_real ? "real" : "wire", is_real ? 64 : row->width);
        write_identifier(i, file);
        fprintf(file, " %.*s %s%s$end\n", length, leaf, leaf + length, leaf[length] ? " " : "");
        previous_name = name;
    }
    change_scope(previous_name.text, "", file);
    fputs("$enddefinitions $end\n", file);
}

static void write_bits(uint32_t value, uint32_t min_width, FILE *file) {
    for (uint32_t bit = DMNN_MAX(min_width, 32 - (uint32_t)__builtin_clz(value | 1)); bit--;)
        putc_unlocked(value >> bit & 1 ? '1' : '0', file);
}

static void write_value(const wave_trace *trace, size_t row_index, double value, FILE *file) {
    const wave_row *row = &trace->rows[row_index];
    if (row->format != WAVE_PULSE)
        putc_unlocked(row->format == WAVE_REAL ? 'r' : 'b', file);
    if (row->format == WAVE_REAL) {
        fprintf(file, "%g", round(value * 100) / 100);
    } else if (isnan(value)) {
        putc_unlocked('z', file); // not x, which GTKWave fills in red
    } else if (row->format == WAVE_NAME) {
        const char *name = wave_get_value_name(row->signal, &trace->request.run.image->shape, (uint32_t)value);
        for (uint32_t i = 0; i < row->width / 8; i++)
            write_bits(*name ? (uint8_t)*name++ : ' ', 8, file);
    } else {
        const uint64_t mask = (UINT64_C(1) << row->width) - 1;
        write_bits((uint32_t)((uint64_t)(int64_t)value & mask), 1, file);
    }
    if (row->format != WAVE_PULSE)
        putc_unlocked(' ', file);
    write_identifier(row_index, file);
    putc_unlocked('\n', file);
}

static bool has_changed(double previous, double current) {
    return isnan(previous) ? !isnan(current) : previous != current || !signbit(previous) != !signbit(current);
}

void wave_write_vcd(const wave_trace *trace, FILE *file) {
    write_declarations(trace, file);
    const size_t aclk = wave_find_row(trace, WAVE_ACLK);
    uint64_t time = trace->first_clock * WAVE_CLOCK_PICOSECONDS;
    for (size_t offset = 0; offset < trace->clock_count; offset++, time += WAVE_CLOCK_PICOSECONDS) {
        fprintf(file, "#%" PRIu64 "\n", time);
        write_value(trace, aclk, 1, file);
        for (size_t row = 0; row < trace->row_count; row++)
            if (row != aclk && trace->rows[row].kind == WAVE_SIGNAL_ROW &&
                (!offset || has_changed(wave_get_sample(trace, offset - 1, row), wave_get_sample(trace, offset, row))))
                write_value(trace, row, wave_get_sample(trace, offset, row), file);
        fprintf(file, "#%" PRIu64 "\n", time + WAVE_CLOCK_PICOSECONDS / 2);
        write_value(trace, aclk, 0, file);
    }
    fprintf(file, "#%" PRIu64 "\n", time);
    const uint64_t min_end_time = wave_get_viewport(trace).min_end_clock * WAVE_CLOCK_PICOSECONDS;
    if (time < min_end_time)
        fprintf(file, "$dumpoff $end\n#%" PRIu64 "\n$dumpon $end\n", min_end_time);
}
