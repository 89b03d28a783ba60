#include <limits.h>

int saturating_add(int total, int pulses) {
    if (pulses <= 0)
        return total;
    int next = total + pulses;
    if (next < total)
        return INT_MAX;
    return next;
}

double kilowatt_hours(int pulses) {
    return pulses / 3200.0;
}
