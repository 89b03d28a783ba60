/* places.h: gives each instruction under each chain of calls one Place, when a node first needs it. */
#pragma once
#include "replay/machine.h"

Places *places_new(void);
void places_free(Places *places);

/* `address` is the process's. */
PlaceId place_at(Replay *replay, PlaceId caller, const Code *code, uint64_t address);
/* The place of the call at `depth`. */
PlaceId place_of_call(Thread *thread, uint32_t depth);
/* The place of a step that ran when the calls were `depth` deep. */
PlaceId place_at_depth(Thread *thread, const Step *step, uint32_t depth);
PlaceId place_look_up(Thread *thread, Step *step);

/* Describes the place's operands too, so call it before the step overwrites them. */
static inline PlaceId place_of(Thread *thread, Step *step) {
    return G_LIKELY(step->chain == thread->chain) ? step->place : place_look_up(thread, step);
}

/* `slot` is where `user` found the value, and `load` is the step that loaded it, or NULL. */
Operand describe_operand(const Step *user, Slot slot, const Step *load);
