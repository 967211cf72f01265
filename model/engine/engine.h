// The interface of every bit-true engine.
#ifndef DMNN_ENGINE_ENGINE_H
#define DMNN_ENGINE_ENGINE_H

#include "model/spec/image.h"

// An engine keeps its own copy of what it needs from the image. One thread at a time may use it.
typedef struct dmnn_engine dmnn_engine;
struct dmnn_engine {
    bool (*run)(dmnn_engine *engine, const dmnn_batch *batch, dmnn_error *error);
    void (*close)(dmnn_engine *engine);
    uint64_t clocks; // so far, the download included; 0 for an engine without a bus
    double seconds;  // spent simulating so far, the download included
};

// How a caller chooses the engine for code that opens many.
typedef dmnn_engine *dmnn_engine_factory(const dmnn_image *image, const void *context, dmnn_error *error);

// A window at a time, on vectors and threads.
dmnn_engine *dmnn_fast_open(const dmnn_image *image, dmnn_error *error);
// A clock at a time: the oracle.
dmnn_engine *dmnn_reference_open(const dmnn_image *image, dmnn_error *error);

static inline void dmnn_engine_close(dmnn_engine *engine) {
    if (engine)
        engine->close(engine);
}

#endif
