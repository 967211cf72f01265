#include "sim/driver/image_loader.h"

#include <stdlib.h>

#include "model/spec/hardware_options.h"
#include "model/util/alloc.h"
#include "registers.h"
#include "sim/driver/register_map.h"

// The seed of a word that loads no generator. The hardware rejects a seed of 0.
enum { UNUSED_SEED = 1 };

static bool has_scale_words(const dmnn_shape *shape) {
    return shape->neuron == DMNN_NEURON_SUM;
}

size_t dmnn_get_load_word_count(const dmnn_shape *shape) {
    return dmnn_shape_get_seed_count(shape) + dmnn_outputs(shape) + (has_scale_words(shape) ? 2 * shape->layers : 0);
}

static uint32_t encode_load_word(uint32_t seed, uint32_t weight) {
    return seed << DMNN_LOAD_SEED | weight << DMNN_LOAD_WEIGHT;
}

uint16_t dmnn_get_load_word_seed(uint32_t word, uint32_t bits) {
    return (uint16_t)(word >> DMNN_LOAD_SEED & dmnn_get_window_length(bits));
}

uint32_t *dmnn_encode_load_words(const dmnn_image *image, dmnn_error *error) {
    const dmnn_shape *shape = &image->shape;
    uint32_t *words = dmnn_calloc(dmnn_get_load_word_count(shape), sizeof *words, error), *word = words;
    if (!words)
        return NULL;
    for (uint32_t index = 1; index <= shape->layers; index++) {
        const dmnn_layer layer = dmnn_shape_get_layer(shape, index);
        for (uint32_t input = 0; input < layer.input_count; input++)
            *word++ = encode_load_word(image->seeds[layer.input_seed_offset + input], 0);
        for (size_t i = 0, synapse = layer.synapse_offset; i < (size_t)layer.fan_in * layer.neuron_count;
             i++, synapse++)
            *word++ =
                encode_load_word(image->seeds[synapse], dmnn_encode_sign_magnitude(image->codes[synapse], shape->bits));
        if (has_scale_words(shape)) {
            *word++ = encode_load_word(UNUSED_SEED, layer.scale.shift);
            *word++ = encode_load_word(UNUSED_SEED, layer.scale.offset);
        }
    }
    for (uint32_t output = 0; output < dmnn_outputs(shape); output++)
        *word++ = encode_load_word(UNUSED_SEED, 0);
    return words;
}

void dmnn_decode_load_words(const uint32_t *words, dmnn_image *image) {
    dmnn_shape *shape = &image->shape;
    for (uint32_t index = 1; index <= shape->layers; index++) {
        const dmnn_layer layer = dmnn_shape_get_layer(shape, index);
        const size_t synapse_count = (size_t)layer.fan_in * layer.neuron_count;
        for (uint32_t input = 0; input < layer.input_count; input++)
            image->seeds[layer.input_seed_offset + input] = dmnn_get_load_word_seed(*words++, shape->bits);
        for (size_t i = 0, synapse = layer.synapse_offset; i < synapse_count; i++, synapse++) {
            const size_t seed_index = shape->shared ? synapse_count - layer.fan_in + i % layer.fan_in : i;
            image->codes[synapse] = dmnn_decode_sign_magnitude(words[i] >> DMNN_LOAD_WEIGHT, shape->bits);
            image->seeds[synapse] = dmnn_get_load_word_seed(words[seed_index], shape->bits);
        }
        words += synapse_count;
        if (has_scale_words(shape)) {
            shape->scale[index].shift = *words++ >> DMNN_LOAD_WEIGHT & DMNN_MAX_SHIFT;
            shape->scale[index].offset = *words++ >> DMNN_LOAD_WEIGHT & layer.window_length;
        }
    }
}

dmnn_download dmnn_describe_download(const dmnn_shape *shape, const uint32_t *words, dmnn_layer_table *table) {
    dmnn_encode_layer_table(shape, table);
    return (dmnn_download){.bits = shape->bits,
                           .layers = shape->layers,
                           .config = dmnn_encode_option_fields(shape, DMNN_REG_CONFIG) | shape->layers
                                                                                             << DMNN_CONFIG_LAYERS,
                           .circuit = dmnn_encode_option_fields(shape, DMNN_REG_CIRCUIT),
                           .size = shape->size,
                           .words = words,
                           .word_count = dmnn_get_load_word_count(shape),
                           .descriptors = *table->fields,
                           .descriptor_count = table->descriptor_count,
                           .required = table->required.capacity};
}

static bool report_driver_failure(const dmnn_driver *driver, dmnn_error *error) {
    switch (driver->outcome) {
    case DMNN_TIMEOUT:
        return DMNN_FAIL_HARDWARE(error, "timeout: the driver was waiting for %s", driver->step);
    case DMNN_REFUSED:
        return DMNN_FAIL_HARDWARE(error, "the coprocessor answered %s with SLVERR", driver->step);
    case DMNN_CORRUPTED:
        return DMNN_FAIL_HARDWARE(error, "transmission error in %s", driver->step);
    case DMNN_TOO_LARGE:
        return DMNN_FAIL(error, "the network does not fit the core: it needs %u %s, and the core holds %u",
                         driver->expected, dmnn_get_capacity_name((driver->address - DMNN_REG_CAPACITY) / 4),
                         driver->actual);
    default:
        return DMNN_FAIL_HARDWARE(error, "mismatch in %s (0x%03x): expected 0x%04x, read 0x%04x", driver->step,
                                  driver->address, driver->expected, driver->actual);
    }
}

bool dmnn_host_load(dmnn_driver *driver, const dmnn_image *image, dmnn_error *error) {
    uint32_t *words = dmnn_encode_load_words(image, error);
    dmnn_layer_table table;
    const dmnn_download download = dmnn_describe_download(&image->shape, words, &table);
    const bool ok = words && (dmnn_driver_load(driver, &download) || report_driver_failure(driver, error));
    free(words);
    return ok;
}

bool dmnn_host_run(dmnn_driver *driver, const dmnn_batch *batch, dmnn_error *error) {
    return dmnn_driver_run(driver, batch->inputs, batch->patterns, batch->counts) ||
           report_driver_failure(driver, error);
}
