// The dmnn library. Build with:  cc program.c $(pkg-config --cflags --libs dmnn)
//
// From a file to a trained network:
//     data = dmnn_data_read(path, &options, NULL, &error)       a table, IDX or FANN file            data.h
//     net = dmnn_net_for_data(data, &shape, &error)             its columns, classes and scaling
//     dmnn_train(net, data, &options, &error)                   weights and seeds                    train/train.h
//     dmnn_net_write(net, path, &error), dmnn_net_read          the file that the command takes      net.h
//
// From a network to the hardware's counts:
//     image = dmnn_image_compile(net, bits, &error)             what the coprocessor is told         engine.h
//     engine = dmnn_fast_open(image, &error)                    or dmnn_reference_open
//     counts = dmnn_run_data(engine, net, data, bits, &error)   input stages, codes, and the run     evaluate.h
//     dmnn_judge(&results, data), dmnn_winner                   error rates, and a row's class
//
// The model knows no simulator. For the Verilog itself, include <sim/rtl.h> too and open the engine with
// dmnn_rtl_open(image, NULL, &error). Every engine gives the same counts.
//
// A function that can fail returns false or NULL, and leaves a message in its dmnn_error; none prints or exits.
// What a function returns is the caller's, to release with dmnn_*_free, dmnn_engine_close or, for arrays, free.
// There is no global state, so threads may work on different objects at once.
#ifndef DMNN_H
#define DMNN_H

#ifdef __cplusplus
#include <math.h> // its templates must be read outside the block
extern "C" {
#endif

#include "model/classifiers/art2.h"
#include "model/classifiers/hamming_maxnet.h"
#include "model/dataset/encode.h"
#include "model/dataset/fit_preprocessing.h"
#include "model/dataset/split.h"
#include "model/dataset/summary.h"
#include "model/eval/evaluate.h"
#include "model/eval/inference.h"
#include "model/eval/statistical_check.h"
#include "model/io/dataset_reader.h"
#include "model/pipeline/pipeline.h"
#include "model/spec/moments.h"
#include "model/train/train.h"
#include "model/transform/implant.h"
#include "model/transform/prune.h"

#ifdef __cplusplus
}
#endif

#endif
