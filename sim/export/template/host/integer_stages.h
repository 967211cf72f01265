// The input stages in integer arithmetic, for processors without a floating-point unit. Freestanding.
//
// A sample is a column's value times a power of ten. Each input's code is a piecewise linear function of one sample,
// which `dmnn export` has fitted to the floating-point stages and compared with them at every sample.
#ifndef DMNN_INTEGER_STAGES_H
#define DMNN_INTEGER_STAGES_H

#include <stdbool.h>
#include <stdint.h>

// From sample `start` on, the code is bits 32 to 47 of intercept + slope x sample.
typedef struct {
    int32_t start, slope;
    uint64_t intercept;
} dmnn_segment;

typedef struct {
    uint32_t sample_index; // age in rows x columns + column
    int32_t min, max;      // the code is constant beyond these samples
    uint32_t segment_count;
    const dmnn_segment *segments;
} dmnn_integer_input;

typedef struct {
    const dmnn_integer_input *inputs;
    uint32_t input_count, column_count;
    uint32_t sample_count; // column_count x the rows that a time delay spans, the current one included
    int32_t *samples;      // with a time delay: memory for that many
    bool started;          // false begins a new series
} dmnn_integer_stream;

static inline uint16_t dmnn_encode_sample(const dmnn_integer_input *input, int32_t sample) {
    sample = sample < input->min ? input->min : sample > input->max ? input->max : sample;
    const dmnn_segment *segment = input->segments;
    for (uint32_t count = input->segment_count; count > 1; count -= count / 2)
        if (sample >= segment[count / 2].start)
            segment += count / 2;
    return (uint16_t)((segment->intercept + (uint64_t)((int64_t)segment->slope * sample)) >> 32);
}

// Writes the network's input codes for the next row of samples.
static inline void dmnn_integer_stream_step(dmnn_integer_stream *stream, const int32_t *row, uint16_t *codes) {
    const uint32_t width = stream->column_count;
    if (stream->sample_count > width) {
        for (uint32_t i = stream->sample_count; i-- > 0;)
            stream->samples[i] = i >= width && stream->started ? stream->samples[i - width] : row[i % width];
        stream->started = true;
        row = stream->samples;
    }
    const dmnn_integer_input *input = stream->inputs;
    for (const uint16_t *end = codes + stream->input_count; codes != end; input++)
        *codes++ = dmnn_encode_sample(input, row[input->sample_index]);
}

#endif
