// Convolution and pooling on top of an engine for dense networks. A convolution is a dense layer applied to every
// patch, so each layer gets an engine of its own, whose patterns are that layer's patches.
#ifndef DMNN_ENGINE_CONVOLUTION_H
#define DMNN_ENGINE_CONVOLUTION_H

#include "model/engine/engine.h"

// Calls `open_dense` for each layer of a convolutional image (see dmnn_image_extract_layer), or once for a dense image.
dmnn_engine *dmnn_open_with_convolution(const dmnn_image *image, dmnn_engine_factory *open_dense, const void *context,
                                        dmnn_error *error);

#endif
