#include "model/util/string.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void format_at(dmnn_string_buffer *buffer, size_t offset,
                                                            const char *format, va_list arguments) {
    const size_t capacity = sizeof buffer->text - offset;
    if ((size_t)vsnprintf(buffer->text + offset, capacity, format, arguments) < capacity)
        return;
    size_t length = sizeof buffer->text - sizeof "...";
    for (int i = 0; i < 3 && (buffer->text[length] & 0xc0) == 0x80; i++)
        length--;
    memcpy(buffer->text + length, "...", sizeof "...");
}

dmnn_string_buffer dmnn_string_format(const char *format, ...) {
    dmnn_string_buffer result;
    va_list arguments;
    va_start(arguments, format);
    format_at(&result, 0, format, arguments);
    va_end(arguments);
    return result;
}

void dmnn_string_append(dmnn_string_buffer *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_at(to, strlen(to->text), format, arguments);
    va_end(arguments);
}

void dmnn_string_copy(char *to, size_t size, const char *from) {
    size_t length = strnlen(from, size - 1);
    while (length && (from[length] & 0xc0) == 0x80)
        length--;
    snprintf(to, length + 1, "%s", from);
}

dmnn_string_buffer dmnn_format_double(double x) {
    dmnn_string_buffer result;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, x);
        if (strtod(result.text, NULL) == x)
            break;
    }
    return result;
}
