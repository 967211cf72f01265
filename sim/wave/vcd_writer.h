// The value change dump (VCD) of IEEE 1364-2005, clause 18.
#ifndef DMNN_WAVE_VCD_WRITER_H
#define DMNN_WAVE_VCD_WRITER_H

#include <stdio.h>

#include "sim/wave/trace.h"

void wave_write_vcd(const wave_trace *trace, FILE *file);

#endif
