// Between these two calls the calling thread reads and prints numbers with a decimal point, and multibyte text is
// UTF-8, whatever locale the program has set.
#ifndef DMNN_IO_C_LOCALE_H
#define DMNN_IO_C_LOCALE_H

#include <locale.h>

#include "model/util/error.h"

static inline bool dmnn_enter_c_locale(locale_t *previous, dmnn_error *error) {
    const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    *previous = uselocale(locale);
    return locale || DMNN_FAIL(error, "the C.UTF-8 locale is not installed");
}

static inline void dmnn_leave_c_locale(locale_t previous) {
    freelocale(uselocale(previous));
}

#endif
