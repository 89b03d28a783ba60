BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES = glib-2.0 gio-2.0 gio-unix-2.0 jansson libdw libelf mpfr
ABWHY_CFLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Werror -ffp-contract=off -Isrc \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LIBS := $(shell pkg-config --libs $(PACKAGES)) -lZydis -lm -pthread

SOURCES := $(filter-out src/runtime/% src/main.c,$(wildcard src/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

$(BUILD)/abwhy: $(BUILD)/src/main.o $(BUILD)/libabwhy.a
	$(CC) $(CFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libabwhy.a: $(OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ABWHY_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/tests/test_%: $(BUILD)/tests/test_%.o $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c)) $(BUILD)/libabwhy.a
	$(CC) $(CFLAGS) -o $@ $^ $(LIBS) -lcmocka

.SECONDARY:
-include $(wildcard mk/*.mk) $(wildcard $(BUILD)/src/*.d $(BUILD)/src/*/*.d $(BUILD)/tests/*.d $(BUILD)/tests/*/*.d)
