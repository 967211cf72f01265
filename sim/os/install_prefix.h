// The installation path of the data files, for programs that are linked with the library but installed elsewhere.
#ifndef DMNN_OS_INSTALL_PREFIX_H
#define DMNN_OS_INSTALL_PREFIX_H

// The directory share/dmnn; empty in the build tree.
extern const char dmnn_installed_share[];

#endif
