// Recognises formats that are not read, so that they are not misread as tables.
#ifndef DMNN_IO_UNSUPPORTED_FORMATS_H
#define DMNN_IO_UNSUPPORTED_FORMATS_H

#include "model/util/file_buffer.h"

// Fails, naming the format, for binary files, UTF-16, JSON, XML, ARFF and LIBSVM.
bool dmnn_check_text_format(const dmnn_file_buffer *file, dmnn_error *error);

#endif
