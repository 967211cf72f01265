#include "model/eval/inference.h"

#include <stdlib.h>

#include "model/util/clock.h"

static bool run_hardware(const dmnn_net *net, const dmnn_data *data, const dmnn_inference_engine *choice,
                         const dmnn_progress *progress, dmnn_inference_result *result, dmnn_error *error) {
    dmnn_image *image = dmnn_image_compile(net, result->bits, error);
    dmnn_engine *engine = !image         ? NULL
                          : choice->open ? choice->open(image, choice->context, error)
                                         : dmnn_fast_open(image, error);
    if (engine) {
        dmnn_progress_report(progress, dmnn_string_format("running %zu patterns", data->rows).text, 0, 0);
        result->counts = dmnn_run_data(engine, net, data, result->bits, error);
        result->clocks = engine->clocks;
        result->seconds = engine->seconds;
        dmnn_progress_end(progress);
    }
    dmnn_engine_close(engine);
    dmnn_image_free(image);
    return result->counts;
}

static bool run_ideal(const dmnn_net *net, const dmnn_data *data, dmnn_inference_result *result, dmnn_error *error) {
    const double start_time = dmnn_get_monotonic_seconds();
    result->values = dmnn_run_ideal(net, data, result->bits, error);
    result->seconds = dmnn_get_monotonic_seconds() - start_time;
    return result->values;
}

bool dmnn_run_inference(const dmnn_net *net, const dmnn_data *data, uint32_t bits, const dmnn_inference_engine *engine,
                        const dmnn_progress *progress, dmnn_inference_result *result, dmnn_error *error) {
    *result = (dmnn_inference_result){.engine_name = engine->name, .bits = bits};
    if (!(engine->is_ideal ? run_ideal(net, data, result, error)
                           : run_hardware(net, data, engine, progress, result, error)))
        return false;
    const dmnn_results outputs = dmnn_inference_get_outputs(result);
    result->metrics = dmnn_judge(&outputs, data);
    if (net->exact) // its counts are distances, so the on/off threshold does not apply
        result->metrics.strict = result->metrics.literal = NAN;
    return true;
}

void dmnn_inference_result_release(dmnn_inference_result *result) {
    if (!result)
        return;
    free(result->counts);
    free(result->values);
}
