#include "sim/driver/folded_core.h"

#include <string.h>

#include "model/util/macros.h"
#include "sim/driver/driver.h"

// A window that moves over `input` by `stride`, to each position of `output`.
static void encode_window(dmnn_map_shape input, dmnn_map_shape output, uint32_t stride, uint32_t padding,
                          uint32_t *fields) {
    const uint32_t row_length = input.width * input.channels;
    fields[DMNN_FIELD_NEURONS] = output.channels;
    fields[DMNN_FIELD_ROW_LENGTH] = row_length;
    fields[DMNN_FIELD_MAP_SIZE] = input.height * row_length;
    fields[DMNN_FIELD_X_FIRST] = -padding * input.channels;
    fields[DMNN_FIELD_X_STEP] = stride * input.channels;
    fields[DMNN_FIELD_X_LAST] = ((output.width - 1) * stride - padding) * input.channels;
    fields[DMNN_FIELD_Y_FIRST] = -padding * row_length;
    fields[DMNN_FIELD_Y_STEP] = stride * row_length;
    fields[DMNN_FIELD_Y_LAST] = ((output.height - 1) * stride - padding) * row_length;
}

static void encode_pooling(const dmnn_layer *layer, uint32_t *fields) {
    encode_window(layer->unpooled_map, layer->input_map, layer->pool, 0, fields);
    fields[DMNN_FIELD_KIND] = 1U << DMNN_KIND_POOL;
    fields[DMNN_FIELD_PATCH_SIZE] = layer->pool * layer->pool;
    fields[DMNN_FIELD_RUN_LENGTH] = layer->pool;
}

static void encode_weighted_layer(const dmnn_layer *layer, bool last, uint32_t *fields) {
    const dmnn_map_shape flattened = {1, 1, layer->input_count};
    encode_window(layer->kernel ? layer->input_map : flattened, layer->output_map, DMNN_MAX(layer->stride, 1U),
                  layer->padding, fields);
    fields[DMNN_FIELD_KIND] =
        (uint32_t)last << DMNN_KIND_LAST | layer->index % 8 << DMNN_KIND_SLOT | layer->scale.shift << DMNN_KIND_SHIFT;
    fields[DMNN_FIELD_PATCH_SIZE] = layer->input_count;
    fields[DMNN_FIELD_RUN_LENGTH] = layer->input_count / DMNN_MAX(layer->kernel, 1U);
    fields[DMNN_FIELD_OFFSET] = layer->scale.offset;
}

void dmnn_encode_layer_table(const dmnn_shape *shape, dmnn_layer_table *table) {
    *table = (dmnn_layer_table){0};
    uint32_t *required = table->required.capacity;
    // The core's counters are as wide as its activation addresses, so they must span the padded maps and every patch.
    size_t max_offset = dmnn_outputs(shape);
    for (uint32_t index = 1; index <= shape->layers; index++) {
        const dmnn_layer layer = dmnn_shape_get_layer(shape, index);
        if (layer.pool > 1)
            encode_pooling(&layer, table->fields[table->descriptor_count++]);
        uint32_t *fields = table->fields[table->descriptor_count++];
        encode_weighted_layer(&layer, index == shape->layers, fields);
        fields[DMNN_FIELD_SEED_BASE] = required[DMNN_CAPACITY_FAN_IN];
        required[DMNN_CAPACITY_FAN_IN] += layer.fan_in;
        const dmnn_map_shape padded = {layer.input_map.height + layer.padding, layer.input_map.width + layer.padding,
                                       layer.input_map.channels};
        max_offset = DMNN_MAX(max_offset, dmnn_map_get_size(padded));
    }
    uint32_t buffer_sizes[2] = {0, 0};
    for (uint32_t i = 0; i < table->descriptor_count; i++)
        buffer_sizes[i % 2] = DMNN_MAX(buffer_sizes[i % 2], table->fields[i][DMNN_FIELD_MAP_SIZE]);
    for (uint32_t i = 0; i < table->descriptor_count; i++)
        table->fields[i][DMNN_FIELD_BUFFER_BASE] = buffer_sizes[0];
    required[DMNN_CAPACITY_ACTIVATIONS] =
        DMNN_MAX(DMNN_MAX(buffer_sizes[0] + buffer_sizes[1], 2U), (uint32_t)max_offset);
    required[DMNN_CAPACITY_LAYERS] = table->descriptor_count;
    required[DMNN_CAPACITY_INPUTS] = shape->size[0];
    required[DMNN_CAPACITY_OUTPUTS] = dmnn_outputs(shape);
    required[DMNN_CAPACITY_CONVOLUTION] = dmnn_shape_is_convolutional(shape);
}

// 0 for a zero divisor, which only an invalid descriptor has.
static uint32_t divide(uint32_t dividend, uint32_t divisor) {
    return divisor ? dividend / divisor : 0;
}

static bool is_pooling(const uint32_t *fields) {
    return fields[DMNN_FIELD_KIND] >> DMNN_KIND_POOL & 1;
}

static bool is_flat(const uint32_t *fields) {
    return !is_pooling(fields) && fields[DMNN_FIELD_RUN_LENGTH] == fields[DMNN_FIELD_PATCH_SIZE] &&
           fields[DMNN_FIELD_MAP_SIZE] == fields[DMNN_FIELD_PATCH_SIZE] &&
           fields[DMNN_FIELD_X_STEP] == fields[DMNN_FIELD_PATCH_SIZE];
}

static uint32_t decode_kernel(const uint32_t *fields) {
    return divide(fields[DMNN_FIELD_PATCH_SIZE], fields[DMNN_FIELD_RUN_LENGTH]);
}

static dmnn_map_shape decode_input_map(const uint32_t *fields) {
    const uint32_t row_length = fields[DMNN_FIELD_ROW_LENGTH];
    const uint32_t channels =
        is_pooling(fields) ? fields[DMNN_FIELD_NEURONS] : divide(fields[DMNN_FIELD_RUN_LENGTH], decode_kernel(fields));
    return (dmnn_map_shape){divide(fields[DMNN_FIELD_MAP_SIZE], row_length), divide(row_length, channels), channels};
}

// A dense layer has the descriptor of a 1x1 convolution over a 1x1 map. Only the trailing ones are taken as dense.
static void decode_topology(const dmnn_layer_table *table, dmnn_shape *shape) {
    uint32_t first_dense = table->descriptor_count;
    while (first_dense && is_flat(table->fields[first_dense - 1]))
        first_dense--;
    *shape = (dmnn_shape){shape->bits,   shape->shared, .size = {table->fields[0][DMNN_FIELD_MAP_SIZE]},
                          shape->source, shape->neuron, .core = shape->core};
    if (first_dense)
        shape->input_shape = decode_input_map(table->fields[0]);
    for (uint32_t i = 0; i < table->descriptor_count && shape->layers < DMNN_MAX_LAYERS; i++) {
        const uint32_t *fields = table->fields[i];
        dmnn_layer_geometry *geometry = &shape->geometry[shape->layers + 1];
        if (is_pooling(fields)) {
            geometry->pool = fields[DMNN_FIELD_RUN_LENGTH];
            continue;
        }
        shape->size[++shape->layers] = fields[DMNN_FIELD_NEURONS];
        shape->scale[shape->layers] =
            (dmnn_layer_scale){fields[DMNN_FIELD_KIND] >> DMNN_KIND_SHIFT, fields[DMNN_FIELD_OFFSET]};
        if (i < first_dense) {
            const uint32_t channels = decode_input_map(fields).channels;
            geometry->kernel = decode_kernel(fields);
            geometry->stride = divide(fields[DMNN_FIELD_X_STEP], channels);
            geometry->padding = divide(-fields[DMNN_FIELD_X_FIRST], channels);
        }
    }
}

bool dmnn_decode_layer_table(const dmnn_layer_table *table, dmnn_shape *shape, dmnn_error *error) {
    decode_topology(table, shape);
    if (!dmnn_shape_check(shape, error) || !dmnn_check_core(shape, error))
        return DMNN_FAIL_WITH_PREFIX(error, "the descriptors written to LAYER");
    dmnn_layer_table expected;
    dmnn_encode_layer_table(shape, &expected);
    for (uint32_t i = 0; i < table->descriptor_count; i++) {
        expected.fields[i][DMNN_FIELD_WEIGHT_BASE] =
            dmnn_count_bank_words(*expected.fields, i, shape->core.capacity[DMNN_CAPACITY_ROWS]);
        if (memcmp(table->fields[i], expected.fields[i], sizeof expected.fields[i]) != 0)
            return DMNN_FAIL(error, "descriptor %u written to LAYER is not the driver's for %s", i,
                             dmnn_shape_to_string(shape).text);
    }
    return true;
}

dmnn_core dmnn_get_minimal_core(const dmnn_shape *shape, uint32_t rows, uint32_t columns) {
    dmnn_layer_table table;
    dmnn_encode_layer_table(shape, &table);
    uint32_t *required = table.required.capacity;
    required[DMNN_CAPACITY_ROWS] = rows;
    required[DMNN_CAPACITY_COLUMNS] = columns;
    required[DMNN_CAPACITY_WEIGHTS] =
        dmnn_count_bank_words(*table.fields, table.descriptor_count, rows) * dmnn_get_bank_count(rows);
    return table.required;
}

dmnn_core dmnn_get_simulation_core(uint32_t rows, uint32_t columns) {
    return (dmnn_core){{[DMNN_CAPACITY_ROWS] = rows,
                        [DMNN_CAPACITY_COLUMNS] = columns,
                        [DMNN_CAPACITY_WEIGHTS] = 3 << 17,
                        [DMNN_CAPACITY_FAN_IN] = 1 << 14,
                        [DMNN_CAPACITY_ACTIVATIONS] = 1 << 17,
                        [DMNN_CAPACITY_LAYERS] = DMNN_MAX_DESCRIPTORS,
                        [DMNN_CAPACITY_INPUTS] = 1 << 14,
                        [DMNN_CAPACITY_OUTPUTS] = 1 << 12,
                        [DMNN_CAPACITY_CONVOLUTION] = 1}};
}

const char *dmnn_get_capacity_name(uint32_t index) {
    static const char *const names[DMNN_CAPACITY_COUNT] = {
        "tile rows", "tile columns", "weights", "inputs over all layers", "activations",
        "layers",    "inputs",       "outputs", "convolution units"};
    return names[index];
}

bool dmnn_check_core(const dmnn_shape *shape, dmnn_error *error) {
    if (!dmnn_shape_is_folded(shape))
        return dmnn_shape_require_dense(shape, "the parallel core", "use the folded core, with --tile RxC", error);
    const uint32_t *capacity = shape->core.capacity, rows = capacity[DMNN_CAPACITY_ROWS],
                   columns = capacity[DMNN_CAPACITY_COLUMNS];
    if (!columns || DMNN_MAX(rows, columns) > DMNN_MAX_TILE_SIDE)
        return DMNN_FAIL(error, "a tile of %ux%u; each side is 1 to %d", rows, columns, DMNN_MAX_TILE_SIDE);
    const dmnn_core required = dmnn_get_minimal_core(shape, rows, columns);
    for (uint32_t i = 0; i < DMNN_CAPACITY_COUNT; i++)
        if (required.capacity[i] > capacity[i])
            return DMNN_FAIL(error, "%s does not fit the folded core: it needs %u %s, and the core holds %u",
                             dmnn_shape_to_string(shape).text, required.capacity[i], dmnn_get_capacity_name(i),
                             capacity[i]);
    return true;
}

uint64_t dmnn_count_folded_clocks(const dmnn_shape *shape) {
    dmnn_layer_table table;
    dmnn_encode_layer_table(shape, &table);
    return dmnn_count_pattern_clocks(*table.fields, table.descriptor_count, shape->core.capacity, shape->bits);
}
