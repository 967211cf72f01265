// The coprocessor at transaction level: the RTL's registers and clocks, with counts from the fast engine.
#ifndef DMNN_TLM_COPROCESSOR_MODEL_H
#define DMNN_TLM_COPROCESSOR_MODEL_H

#include "model/engine/engine.h"
#include "sim/monitor.h"
#include "sim/tlm/controller_model.h"

typedef struct dmnn_tlm_model dmnn_tlm_model;

// Starts after the reset, at rising edge 1. A folded core takes any network that fits, as its RTL does.
dmnn_tlm_model *dmnn_tlm_model_new(const dmnn_shape *shape, dmnn_error *error);
void dmnn_tlm_model_free(dmnn_tlm_model *model);

// An access that begins after rising edge `access->clock`, or when the one before it has ended. Sets its `clock`,
// `refused` and, for a read, `value`. Fails if the fast engine does, or if a folded core's download has
// descriptors that the driver would not write.
bool dmnn_tlm_model_access(dmnn_tlm_model *model, dmnn_axi_transaction *access, dmnn_error *error);
// Optional, and only for speed: announces the next patterns of the loaded network, so that their counts are computed in
// one batch. They are used only for patterns that then arrive over the bus with the same values.
bool dmnn_tlm_model_prefetch(dmnn_tlm_model *model, const uint16_t *inputs, size_t pattern_count, dmnn_error *error);
// What a read would give now, without its effect. False if it would be refused, and for RESULT.
bool dmnn_tlm_model_peek(const dmnn_tlm_model *model, uint32_t address, uint32_t *value);
// For advancing time and predicting the interrupt.
dmnn_controller_model *dmnn_tlm_model_get_controller(dmnn_tlm_model *model);

#endif
