// The reference's values of the signals in sim/verilator/probe.h, except the controller's.
#ifndef DMNN_VERIFY_REFERENCE_PROBE_H
#define DMNN_VERIFY_REFERENCE_PROBE_H

#include "model/engine/reference/reference.h"
#include "sim/verilator/probe.h"

uint32_t dmnn_reference_read(const dmnn_reference *reference, dmnn_probe_signal signal, uint32_t layer, uint32_t index);
// Whether every signal of every unit, and with `include_synapses` of every synapse, is equal in both.
bool dmnn_reference_equals_probe(const dmnn_reference *reference, dmnn_probe *probe, bool include_synapses);

#endif
