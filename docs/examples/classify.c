// Usage: classify DATA   Trains a network on a table, and runs it on the Verilog of the coprocessor.
#include <dmnn.h>
#include <sim/rtl.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    dmnn_error error = {"usage: classify DATA"};
    const dmnn_shape shape = {.bits = 9, .layers = 2, .size = {[1] = 4}}; // the data give the other two sizes

    dmnn_data *data = argc == 2 ? dmnn_data_read(argv[1], &(dmnn_data_options){0}, NULL, &error) : NULL;
    dmnn_net *net = data ? dmnn_net_for_data(data, &shape, &error) : NULL;
    const bool trained = net && dmnn_train(net, data, &(dmnn_train_options){.seed = 1}, &error);
    dmnn_image *image = trained ? dmnn_image_compile(net, shape.bits, &error) : NULL;
    dmnn_engine *engine = image ? dmnn_rtl_open(image, NULL, &error) : NULL;
    uint16_t *counts = engine ? dmnn_run_data(engine, net, data, shape.bits, &error) : NULL;

    const int status = counts ? EXIT_SUCCESS : EXIT_FAILURE;
    if (counts)
        printf("%zu patterns in %llu clocks, %.1f%% wrong\n", data->rows, (unsigned long long)engine->clocks,
               dmnn_judge(&(dmnn_results){.counts = counts, .bits = shape.bits}, data).strict);
    else
        fprintf(stderr, "classify: %s\n", error.message);
    free(counts);
    dmnn_engine_close(engine);
    dmnn_image_free(image);
    dmnn_net_free(net);
    dmnn_data_free(data);
    return status;
}
