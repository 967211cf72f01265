// Carpenter and Grossberg's ART2, in the form of Lopez-Alcantud and Kazmierski: it sorts analog patterns into
// categories by their direction, unsupervised.
#ifndef DMNN_CLASSIFIERS_ART2_H
#define DMNN_CLASSIFIERS_ART2_H

#include "model/dataset/dataset.h"

enum {
    DMNN_ART2_NONE = -1, // the category of a pattern that every node of F2 rejects
    DMNN_ART2_MAX_CATEGORIES = 10000,
    DMNN_ART2_MAX_WEIGHTS = 1 << 24, // categories x inputs
};

// One step of a search: F2 chose a node, and the orienting subsystem tested it.
typedef struct {
    uint32_t pass;
    size_t row;
    uint32_t category;
    bool fresh;    // the node is uncommitted
    double choice; // its activity y
    double match;  // |r|
    bool resonates;
} dmnn_art2_step;

typedef struct {
    double vigilance;    // rho, in (0, 1]
    double threshold;    // theta, in [0, 1 / sqrt(inputs)]: smaller parts of a unit vector are noise
    bool fast;           // weights reach equilibrium on every pattern, or else
    double rate;         // move by this fraction of the distance to it, in (0, 1]
    double initial;      // an unused node's bottom-up weights, in [0, 1], as a fraction of the paper's
    uint32_t categories; // nodes in F2
    uint32_t passes;     // over the data, at most
    const char *source;  // the data's name in messages, or NULL
    void (*trace)(const dmnn_art2_step *step, void *context); // or NULL
    void *context;
} dmnn_art2_options;

// Everything but the vigilance.
#define DMNN_ART2_DEFAULTS .rate = 0.5, .initial = 1, .categories = 100, .passes = 20

typedef struct {
    int32_t *category;  // per row, in the last pass
    uint32_t committed; // nodes that have learnt
    uint32_t used;      // those of them that later passes have not left without rows
    size_t *members;    // rows, per committed node
    double *prototypes; // committed x inputs: the top-down weights, at unit length
    uint32_t passes;
    size_t moved;    // rows whose category changed in the last pass
    size_t rejected; // rows without a category
} dmnn_art2_result;

// Presents the rows in order, pass after pass, until none changes category. Refuses a row that is zero or has a
// negative input.
dmnn_art2_result *dmnn_art2_cluster(const dmnn_data *data, const dmnn_art2_options *options, dmnn_error *error);
void dmnn_art2_free(dmnn_art2_result *result);

// Replaces the data's classes or targets with the categories that have rows, each named by its number. Fails unless
// every row has a category and there are two or more.
bool dmnn_art2_label(dmnn_data *data, const dmnn_art2_result *result, dmnn_error *error);

#endif
