// Several copies of one coprocessor, each on its own thread, behind one engine.
#ifndef DMNN_ENGINES_POOL_H
#define DMNN_ENGINES_POOL_H

#include "model/engine/engine.h"

// The pool distributes batches of this many patterns, however many copies it has. Its counts and its clock total are
// therefore those of one coprocessor that is loaded once and then takes the batches in turn.
size_t dmnn_pool_get_batch_size(const dmnn_shape *shape);

// Opens as many copies as the threads and a job of `patterns` can keep busy. It runs no batch with hidden counts.
dmnn_engine *dmnn_pool_open(const dmnn_image *image, dmnn_engine_factory *open, const void *context, size_t patterns,
                            dmnn_error *error);

#endif
