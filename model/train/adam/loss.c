#include "model/train/adam/loss.h"

static const float HINGE_MARGIN = 0.2F; // on either side of one half

// A regularised network is uncertain of more rows. The lower gain spreads their outputs over more counts, so that pulse
// noise and ties decide fewer of them.
// So does a `sum` network with few counts, whose outputs also have too little range to spare for the strict rule.
dmnn_loss_settings dmnn_get_loss_settings(const dmnn_shape *shape, double regularisation) {
    const double period = shape->neuron == DMNN_NEURON_SUM ? dmnn_get_window_length(shape->bits) : UINT32_MAX;
    return (dmnn_loss_settings){.softmax_gain = (float)fmin(12 / (1 + 12 * regularisation), 1.7 * sqrt(period)),
                                .hinge_weight = (float)(8 * fmin(1, pow(period / 255, 2)))};
}

// Cross-entropy serves the argmax rule; a squared hinge about one half serves the strict rule.
static float compute_class_loss(uint32_t label, uint32_t count, dmnn_loss_settings settings, const float *outputs,
                                float *gradients) {
    const float gain = settings.softmax_gain;
    float sum = 0, hinge_loss = 0;
    for (uint32_t k = 0; k < count; k++)
        sum += gradients[k] = expf(gain * (outputs[k] - outputs[label]));
    for (uint32_t k = 0; k < count; k++) {
        const float sign = k == label ? 1 : -1, gap = HINGE_MARGIN - sign * (outputs[k] - 0.5F),
                    violation = gap > 0 ? gap : 0;
        gradients[k] = gain * (gradients[k] / sum - (float)(k == label)) - 2 * settings.hinge_weight * sign * violation;
        hinge_loss += settings.hinge_weight * violation * violation;
    }
    return logf(sum) + hinge_loss;
}

float dmnn_compute_loss(const dmnn_data *data, size_t row, dmnn_loss_settings settings, const float *outputs,
                        float *gradients) {
    if (data->labels)
        return compute_class_loss(data->labels[row], data->outputs, settings, outputs, gradients);
    float loss = 0;
    for (uint32_t k = 0; k < data->outputs; k++) {
        gradients[k] = outputs[k] - (float)dmnn_data_target(data, row, k);
        loss += gradients[k] * gradients[k] / 2;
    }
    return loss;
}

double dmnn_compute_validation_loss(const dmnn_data *data, size_t row, dmnn_loss_settings settings,
                                    const float *outputs) {
    const float gain = settings.softmax_gain;
    double sum = 0, squares = 0;
    for (uint32_t k = 0; data->labels && k < data->outputs; k++)
        sum += expf(gain * outputs[k]);
    for (uint32_t k = 0; k < data->outputs; k++) {
        const double prediction = data->labels ? expf(gain * outputs[k]) / sum : outputs[k];
        squares += pow(prediction - dmnn_data_target(data, row, k), 2);
    }
    return squares;
}
