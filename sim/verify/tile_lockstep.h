// Lockstep on the folded core: every signal of the tile against tile_reference.h, on every clock.
#ifndef DMNN_VERIFY_TILE_LOCKSTEP_H
#define DMNN_VERIFY_TILE_LOCKSTEP_H

#include "sim/verify/lockstep.h"

// dmnn_run_lockstep for a folded `rtl`.
bool dmnn_run_tile_lockstep(dmnn_rtl_engine *rtl, const dmnn_image *image, const dmnn_batch *batch,
                            dmnn_mismatch *mismatch, dmnn_error *error);

#endif
