#include "sim/driver/register_map.h"

#include "model/spec/hardware_options.h"
#include "model/util/macros.h"
#include "registers.h"

// A register that the generated list has, and this one lacks, is a compile error.
enum {
    READ = 1,
    WRITE = 2,
    ACCESS_ID = READ,
    ACCESS_CONFIG = READ,
    ACCESS_STATUS = READ,
    ACCESS_IRQ_ENABLE = READ | WRITE,
    ACCESS_RESET = WRITE,
    ACCESS_LOAD = WRITE,
    ACCESS_START = WRITE,
    ACCESS_PATTERN = WRITE,
    ACCESS_RESULT = READ,
    ACCESS_CIRCUIT = READ,
    ACCESS_SIZE = READ,
    ACCESS_LAYER = WRITE,
    ACCESS_CAPACITY = READ,
};

#define REGISTER_INFO(name) [DMNN_REG_##name / 4] = {#name, (ACCESS_##name & READ) != 0, (ACCESS_##name & WRITE) != 0},
static const dmnn_register_info registers[] = {DMNN_FOR_EACH_REGISTER(REGISTER_INFO)};

// A folded core's layers are downloaded, so its registers show none.
static uint32_t get_built_layer_count(const dmnn_shape *shape) {
    return dmnn_shape_is_folded(shape) ? 0 : shape->layers;
}

static bool is_size_register(const dmnn_shape *shape, uint32_t address) {
    return address >= DMNN_REG_SIZE && address <= DMNN_REG_SIZE + 4 * get_built_layer_count(shape) && address % 4 == 0;
}

static bool is_capacity_register(uint32_t address) {
    return address >= DMNN_REG_CAPACITY && address < DMNN_REG_CAPACITY + 4 * DMNN_CAPACITY_COUNT && address % 4 == 0;
}

static bool has_circuit_register(const dmnn_shape *shape) {
    return dmnn_encode_option_fields(shape, DMNN_REG_CONFIG) >> DMNN_CONFIG_CIRCUIT & 1;
}

const dmnn_register_info *dmnn_find_register(const dmnn_shape *shape, uint32_t address) {
    const uint32_t index = (is_size_register(shape, address) ? DMNN_REG_SIZE
                            : is_capacity_register(address)  ? DMNN_REG_CAPACITY
                                                             : address) /
                           4;
    if (address % 4 || index >= DMNN_ARRAY_SIZE(registers) || !registers[index].name)
        return NULL;
    if ((address == DMNN_REG_LAYER || is_capacity_register(address)) && !dmnn_shape_is_folded(shape))
        return NULL;
    return address != DMNN_REG_CIRCUIT || has_circuit_register(shape) ? &registers[index] : NULL;
}

const char *dmnn_get_register_name(const dmnn_shape *shape, uint32_t address) {
    const dmnn_register_info *info = dmnn_find_register(shape, address);
    return info ? info->name : "-";
}

uint32_t dmnn_encode_config(const dmnn_shape *shape, uint32_t depth, bool frozen) {
    return dmnn_encode_option_fields(shape, DMNN_REG_CONFIG) | get_built_layer_count(shape) << DMNN_CONFIG_LAYERS |
           (uint32_t)frozen << DMNN_CONFIG_FROZEN | (dmnn_shape_is_folded(shape) ? 1 : depth) << DMNN_CONFIG_DEPTH;
}

bool dmnn_read_constant_register(const dmnn_shape *shape, uint32_t address, uint32_t *value) {
    if (address == DMNN_REG_ID)
        *value = DMNN_ID_VALUE;
    else if (address == DMNN_REG_CONFIG)
        *value = dmnn_encode_config(shape, DMNN_DEFAULT_DEPTH, false);
    else if (address == DMNN_REG_CIRCUIT && has_circuit_register(shape))
        *value = dmnn_encode_option_fields(shape, DMNN_REG_CIRCUIT);
    else if (is_size_register(shape, address))
        *value = dmnn_shape_is_folded(shape) ? 0 : shape->size[(address - DMNN_REG_SIZE) / 4];
    else if (is_capacity_register(address) && dmnn_shape_is_folded(shape))
        *value = shape->core.capacity[(address - DMNN_REG_CAPACITY) / 4];
    else
        return false;
    return true;
}
