// Parses the text forms of a topology, as dmnn_shape_to_string writes them.
#ifndef DMNN_PIPELINE_TOPOLOGY_SPEC_H
#define DMNN_PIPELINE_TOPOLOGY_SPEC_H

#include "model/spec/shape.h"

// Sets the layer count, the hidden sizes and the geometry from a list such as "conv16x3,pool2,64", or "0" for no hidden
// layer. A convolution may end with a stride and a padding, as in "conv16x5s2p0". dmnn_shape_check tests the result.
bool dmnn_parse_hidden_layers(const char *text, dmnn_shape *shape, dmnn_error *error);
// "HxW" or "HxWxC".
bool dmnn_parse_map_shape(const char *text, dmnn_map_shape *map, dmnn_error *error);

#endif
