/* channel.h: the runtime's side of protocol.h. Once the server is gone, these calls end the process. */
#pragma once
#include "runtime/thread.h"

/* Maps the hub, whose path the process holds. */
bool hub_attach(Process *process);
uint32_t hub_reserve(Process *process, size_t size);
/* Maps the cache in `slot`, in place of the process's present one if it has one. */
void hub_map_cache(Process *process, uint32_t slot);
/* Gives the thread the fresh channel in `slot`. */
void channel_attach(Thread *thread, uint32_t slot);
/* For when the runtime cannot do its job: tells the server, and ends the process. */
_Noreturn void give_up(Process *process);

/* Sends a message, after the records made so far. ASK also waits until it has been dealt with. */
void channel_post(Thread *thread, MessageKind kind, const uint64_t arguments[5]);
void channel_ask(Thread *thread, MessageKind kind, const uint64_t arguments[5]);
#define POST(thread, kind, ...) channel_post(thread, kind, (const uint64_t[5]){__VA_ARGS__})
#define ASK(thread, kind, ...) channel_ask(thread, kind, (const uint64_t[5]){__VA_ARGS__})

/* Sends the records made so far, if there are any. */
void channel_flush(Thread *thread);
/* Moves on to the next chunk if this one is full. Returns the last place where a record may start, plus 1. */
uint8_t *channel_make_room(Thread *thread);
