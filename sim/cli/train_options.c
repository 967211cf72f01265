#include "sim/cli/train_options.h"

#include <glib.h>
#include <string.h>

#include "model/pipeline/topology_spec.h"
#include "model/util/atomic_file.h"

bool cli_parse_hidden_sizes(const char *text, const dmnn_data *data, dmnn_shape *shape, dmnn_error *error) {
    if (!text)
        return true;
    if (data->wiring)
        return DMNN_FAIL(error, "the data's .cnf gives the network, so --hidden does not apply");
    return dmnn_parse_hidden_layers(text, shape, error) || DMNN_FAIL_WITH_PREFIX(error, "--hidden %s", text);
}

bool cli_read_implants(const char *list, const dmnn_data *data, dmnn_implants *implants, dmnn_error *error) {
    g_autofree char *copy = g_strdup(list);
    *implants = (dmnn_implants){0};
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        char *inputs = strsep(&rest, ",");
        const char *path = strsep(&inputs, ":");
        if (!*path)
            dmnn_error_set(error, "--implant '%s': expected NET or NET:INPUT+INPUT..., separated by commas", list);
        dmnn_net *net = *path ? dmnn_net_read(path, error) : NULL;
        ok = net && dmnn_implants_add(implants, path, net, inputs, data, error);
        dmnn_net_free(net);
    }
    if (!ok)
        dmnn_implants_release(implants);
    return ok;
}

bool cli_check_network_output(const char *path, const char *const *inputs, size_t input_count, dmnn_error *error) {
    static const dmnn_output_kind network = {
        .name = "a dmnn network", .prefix = "{", .signature = "\"format\": \"dmnn\""};
    return dmnn_check_output_path(path, inputs, input_count, error) && dmnn_check_replaceable(path, &network, error);
}

dmnn_thesis_options cli_get_thesis_options(dmnn_thesis_rule rule, const cli_thesis_limits *given, uint32_t seed) {
    dmnn_thesis_options options = dmnn_thesis_get_defaults(rule);
    options.tolerance = given->tolerance > 0 ? given->tolerance : options.tolerance;
    options.spread = given->spread > 0 ? given->spread : options.spread;
    options.iterations = given->iterations ? given->iterations : options.iterations;
    options.attempts = given->attempts ? given->attempts : options.attempts;
    options.seed = seed;
    return options;
}
