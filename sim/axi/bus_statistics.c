#include "sim/axi/bus_statistics.h"

#include "registers.h"
#include "sim/driver/timing.h"

void dmnn_bus_statistics_add(dmnn_bus_statistics *statistics, const dmnn_shape *shape,
                             const dmnn_axi_transaction *transaction, const dmnn_protocol_state *state) {
    ++*(transaction->write ? &statistics->writes : &statistics->reads);
    statistics->total = transaction->clock;
    if (!state)
        return;
    if (!statistics->download && state->download.loaded)
        statistics->download = transaction->clock;
    if (!statistics->latency && state->download.loaded &&
        state->received_result_words == dmnn_get_packed_word_count(state->download.output_count, shape->bits))
        statistics->latency = transaction->clock - state->first_pattern_clock;
    if (transaction->address == DMNN_REG_START) {
        statistics->patterns += transaction->value;
        statistics->compute += dmnn_shape_is_folded(shape) ? transaction->value * state->download.clocks_per_pattern
                                                           : ((uint64_t)transaction->value + shape->layers - 1) *
                                                                 dmnn_get_clocks_per_iteration(shape);
    }
}
