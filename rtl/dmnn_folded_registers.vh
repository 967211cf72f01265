// What the folded core adds to dmnn_registers.vh. Its CONFIG has 0 LAYERS and a DEPTH of 1, and its SIZE is 0.
// Each layer's descriptor goes to LAYER before that layer's words go to LOAD, which is refused until then.
// verilator lint_off UNUSED
localparam [11:0] REG_LAYER = 12'h028;  // write: the next FIELD of a layer's descriptor; refused while LOAD is due
localparam [11:0] REG_CAPACITY = 12'h040;  // read: at REG_CAPACITY + 4 i, the parameter with CAPACITY index i

localparam integer CAPACITY_ROWS = 0;  // neurons in the tile
localparam integer CAPACITY_COLUMNS = 1;  // inputs of the tile
localparam integer CAPACITY_WEIGHTS = 2;  // synapses, with each layer's neurons rounded up to a multiple of the banks
localparam integer CAPACITY_FAN_IN = 3;  // the sum of the layers' fan-ins
localparam integer CAPACITY_ACTIVATIONS = 4;  // values in the two activation buffers together
localparam integer CAPACITY_LAYERS = 5;  // descriptors, those of pooling layers included
localparam integer CAPACITY_INPUTS = 6;  // values in a pattern
localparam integer CAPACITY_OUTPUTS = 7;  // values in a result
localparam integer CAPACITY_CONVOLUTION = 8;  // 1 if the core runs convolution and pooling
localparam integer CAPACITY_COUNT = 9;  // the number of these indices

localparam integer FIELD_KIND = 0;  // the KIND bits
localparam integer FIELD_NEURONS = 1;  // rows of weights; for pooling, channels
localparam integer FIELD_PATCH_SIZE = 2;  // inputs of a neuron, without the bias; for pooling, values in a window
localparam integer FIELD_RUN_LENGTH = 3;  // those of them that lie in one row of the input map
localparam integer FIELD_ROW_LENGTH = 4;  // values in a row of the input map: width x channels
localparam integer FIELD_MAP_SIZE = 5;  // values in the input map
localparam integer FIELD_X_FIRST = 6;  // the first patch's offset within a row; negative with padding
localparam integer FIELD_X_STEP = 7;  // from one patch to the next in a row
localparam integer FIELD_X_LAST = 8;  // the last patch's offset within a row
localparam integer FIELD_Y_FIRST = 9;  // the offset of the first patch's first row; negative with padding
localparam integer FIELD_Y_STEP = 10;  // from one row of patches to the next
localparam integer FIELD_Y_LAST = 11;  // the offset of the last patch's first row
localparam integer FIELD_OFFSET = 12;  // of a sum neuron
localparam integer FIELD_BUFFER_BASE = 13;  // the address of the activation buffer that odd descriptors read
localparam integer FIELD_SEED_BASE = 14;  // the sum of the earlier layers' fan-ins
localparam integer FIELD_WEIGHT_BASE = 15;  // the words of each weight bank that earlier layers take
localparam integer FIELD_COUNT = 16;  // the number of fields

localparam integer KIND_POOL = 0;  // max pooling, which has no words for LOAD
localparam integer KIND_LAST = 1;  // the output layer
localparam integer KIND_SLOT = 2;  // 3 bits: the layer's index, modulo 8
localparam integer KIND_SHIFT = 5;  // 4 bits: of a sum neuron
// verilator lint_on UNUSED
