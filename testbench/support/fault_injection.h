// Hardware that holds one weight with the wrong sign: the fault that the statistical check is measured against.
#ifndef DMNN_SUPPORT_FAULT_INJECTION_H
#define DMNN_SUPPORT_FAULT_INJECTION_H

#include "model/engine/engine.h"
#include "model/network/network.h"

// The synapse whose weight has the greatest magnitude.
size_t find_largest_weight(const dmnn_net *net);
// The fast engine with one sign flipped. The context points to the synapse's index, a size_t.
dmnn_engine_factory open_with_flipped_sign;

#endif
