#include "sim/os/install_prefix.h"

// `make install` replaces this member of the library with one that names the installed share/dmnn.
const char dmnn_installed_share[] = "";
