#include <stdio.h>

int saturating_add(int, int);
double kilowatt_hours(int);

struct meter {
    const char *site;
    int total, monthly;
};
static struct meter meters[] = {
    {"foundry", 2100000000, 9100000},
    {"office", 48000000, 310000},
    {"mill", 2140000000, 2700000},
};

static void run_quarter(struct meter *m) {
    for (int month = 0; month < 3; month++)
        m->total = saturating_add(m->total, m->monthly);
}

int main(void) {
    for (int quarter = 1; quarter <= 3; quarter++) {
        printf("quarter %d\n", quarter);
        for (int i = 0; i < 3; i++) {
            run_quarter(&meters[i]);
            printf("  %-8s %.3f kWh\n", meters[i].site, kilowatt_hours(meters[i].total));
        }
    }
    return 0;
}
