/* dump.h: what --dump prints of the outputs and of the trace. */
#pragma once
#include "outputs/contrast.h"
#include "replay/recording.h"

/* A line for each difference. */
void dump_contrast(const char *title, const Contrast *contrast, FILE *out);
/* The modules that ran, the changes of mode, and how many nodes of each kind were made. */
void dump_recording(const char *title, const Recording *recording, FILE *out);
