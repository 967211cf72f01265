// The option --tile, which selects the folded core.
#ifndef DMNN_CLI_TILE_OPTION_H
#define DMNN_CLI_TILE_OPTION_H

#include "sim/cli/cli.h"

// clang-format off
#define CLI_TILE_OPTION(tile) {"tile", "RxC", "use the folded core, with a tile of R neurons by C inputs", .text = (tile)}
// clang-format on

// Sets shape->core to the simulation core with the tile that `text` gives, such as "16x8", and fails if the network
// does not fit it. NULL changes nothing.
bool cli_select_tile(const char *text, dmnn_shape *shape, dmnn_error *error);

#endif
