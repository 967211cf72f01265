// Elapsed-time measurement.
#ifndef DMNN_UTIL_CLOCK_H
#define DMNN_UTIL_CLOCK_H

double dmnn_get_monotonic_seconds(void);

#endif
