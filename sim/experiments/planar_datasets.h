// Data sets of points in the unit square, each in one of two regions.
#ifndef DMNN_EXPERIMENTS_PLANAR_DATASETS_H
#define DMNN_EXPERIMENTS_PLANAR_DATASETS_H

#include "model/train/thesis/rules.h"
#include "model/util/random.h"
#include "sim/experiments/experiment.h"

typedef struct {
    const char *name;
    dmnn_data *training, *test;
} planar_dataset;
enum { PLANAR_SPIRALS, PLANAR_CIRCLE, PLANAR_CHECKERBOARD, PLANAR_DATASET_COUNT };

bool planar_dataset_init(uint32_t kind, planar_dataset *dataset, dmnn_error *error);
void planar_dataset_release(planar_dataset *dataset);

// Zero weights, one hidden layer, 9 bits, and the stages of `encode`, if it is not NULL.
dmnn_net *planar_create_network(const planar_dataset *dataset, uint32_t hidden, const char *encode, dmnn_error *error);

// Batch backpropagation with momentum, to a mean squared error of 0.01.
dmnn_thesis_options planar_get_sigmoid_options(const planar_dataset *dataset, uint32_t iterations);
// Starts from weights of -0.5 to 0.5 wherever options->mask allows.
bool planar_train_sigmoid(dmnn_net *net, const planar_dataset *dataset, const dmnn_thesis_options *options,
                          dmnn_random *random, dmnn_thesis_result *result, dmnn_error *error);

#endif
