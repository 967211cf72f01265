// A string that is passed by value, so that it needs no free(): a path, a name, a part of a message.
#ifndef DMNN_UTIL_STRING_H
#define DMNN_UTIL_STRING_H

#include <stddef.h>

typedef struct {
    char text[4096 + 8]; // longer than PATH_MAX, so that a truncated path names no file
} dmnn_string_buffer;

// As printf. Output that does not fit is truncated between UTF-8 characters, and ends in "...".
dmnn_string_buffer dmnn_string_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
// Appends, truncating likewise.
void dmnn_string_append(dmnn_string_buffer *to, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Copies as much as fits in `size` bytes, and never cuts inside a UTF-8 character.
void dmnn_string_copy(char *to, size_t size, const char *from);

// With as few digits, from 15, as read back exactly.
dmnn_string_buffer dmnn_format_double(double x);

#endif
