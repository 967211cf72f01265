// Verilator and g++, and the cached build products that depend on these tools alone.
//
// Verilator's makefiles refuse a path with a space, and it expands $ in file names. So each build runs in a directory
// of its own, reaches its inputs through symbolic links, and calls the compiler directly.
#ifndef DMNN_VERILATOR_TOOLCHAIN_H
#define DMNN_VERILATOR_TOOLCHAIN_H

#include "model/util/error.h"

typedef struct {
    bool quick_build, traced; // as in dmnn_model_options
    uint64_t tools_key;       // identifies the tools and their common flags
    uint64_t key;             // identifies everything besides the sources that dmnn_toolchain_compile depends on
} dmnn_toolchain;

// Fails if a tool is not on the PATH.
bool dmnn_toolchain_init(dmnn_toolchain *toolchain, bool quick_build, bool traced, dmnn_error *error);
// Creates the link `directory`/root to Verilator's installation. Fails if $VERILATOR_ROOT points elsewhere.
bool dmnn_toolchain_link_root(const dmnn_toolchain *toolchain, const char *directory, dmnn_error *error);
// Compiles `directory`/unit.cpp, and links it with Verilator's runtime into the shared object `directory`/product.
// Precondition: dmnn_toolchain_link_root has been called for `directory`.
bool dmnn_toolchain_compile(const dmnn_toolchain *toolchain, const char *directory, dmnn_error *error);

// For the inputs of a build: create `directory`/`name` as a symbolic link, or as a file.
bool dmnn_link_build_input(const char *directory, const char *name, const char *target, dmnn_error *error);
bool dmnn_write_build_input(const char *directory, const char *name, const char *text, dmnn_error *error);

#endif
