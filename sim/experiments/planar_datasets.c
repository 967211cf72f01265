#include "sim/experiments/planar_datasets.h"

#include "model/dataset/fit_preprocessing.h"
#include "model/dataset/split.h"

bool planar_dataset_init(uint32_t kind, planar_dataset *dataset, dmnn_error *error) {
    static const struct {
        const char *name, *file;
        double training_rows; // the first of the file
    } datasets[PLANAR_DATASET_COUNT] = {{"two spirals", "spirals.csv", 194},
                                        {"circle", "circle.csv", 200},
                                        {"3x3 checkerboard", "checkerboard.csv", 200}};
    *dataset = (planar_dataset){.name = datasets[kind].name};
    dmnn_data *all = experiment_read_data(datasets[kind].file, 1, error);
    const bool ok =
        all &&
        dmnn_data_split(
            all, (dmnn_holdout){.fraction = 1 - datasets[kind].training_rows / (double)all->rows, .series = true},
            &dataset->training, &dataset->test, error);
    dmnn_data_free(all);
    if (!ok)
        *dataset = (planar_dataset){0};
    return ok;
}

void planar_dataset_release(planar_dataset *dataset) {
    dmnn_data_free(dataset->training);
    dmnn_data_free(dataset->test);
}

dmnn_net *planar_create_network(const planar_dataset *dataset, uint32_t hidden, const char *encode, dmnn_error *error) {
    const dmnn_shape shape = {.bits = 9, .layers = 2, .size = {[1] = hidden}};
    dmnn_net *plain = dmnn_net_for_data(dataset->training, &shape, error);
    if (!plain || !encode)
        return plain;
    dmnn_net *encoded = dmnn_net_encode(plain, dataset->training, encode, error);
    dmnn_net_free(plain);
    return encoded;
}

// Of the rates 0.01, 0.03 and 0.09, this is the largest at which no pilot run stalled, with or without a transform.
dmnn_thesis_options planar_get_sigmoid_options(const planar_dataset *dataset, uint32_t iterations) {
    return (dmnn_thesis_options){.rule = DMNN_THESIS_SIGMOID,
                                 .rate = 0.03,
                                 .momentum = 0.9,
                                 .tolerance = 0.01 * (double)dataset->training->rows / 2,
                                 .iterations = iterations,
                                 .resume = true};
}

bool planar_train_sigmoid(dmnn_net *net, const planar_dataset *dataset, const dmnn_thesis_options *options,
                          dmnn_random *random, dmnn_thesis_result *result, dmnn_error *error) {
    for (size_t s = 0; s < dmnn_shape_get_synapse_count(&net->shape); s++)
        net->weights[s] = !options->mask || options->mask[s] ? dmnn_random_unit(random) - 0.5 : 0;
    return dmnn_thesis_train(net, dataset->training, options, result, error);
}
