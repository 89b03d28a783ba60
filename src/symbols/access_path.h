/* access_path.h: spells the member or element at an offset into a variable, in the variable's own language. */
#pragma once
#include "base/base.h"
#include <elfutils/libdw.h>

/* `indexed` says that an unknown index was added to the offset. Both return NULL where the type has nothing
 * that fits, or several things. Free the result. */
char *access_path_within(Dwarf_Die *variable, int64_t offset, bool indexed);
/* The same for an offset from where a pointer or reference points. */
char *access_path_through(Dwarf_Die *pointer, int64_t offset, bool indexed);
