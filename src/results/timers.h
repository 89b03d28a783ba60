/* timers.h: tells a measurement of time from a result that merely started from the clock, as a random seed does. */
#pragma once
#include "replay/recording.h"

/* For a token that stems from a clock. True if the readings were only subtracted, summed, squared, converted to another
 * unit or divided into something. Takes a pass over all that the token depends on. */
bool timer_is_plain(const Recording *recording, const Token *token);
