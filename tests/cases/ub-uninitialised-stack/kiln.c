#include <stdio.h>
#include <stdlib.h>

static double ramp_hours(double peak, double rate) {
    double climb = peak - 20;
    double hours = climb / rate;
    return hours;
}

static double firing_hours(double ramp, double peak) {
    double cooling = peak / 80, soak;
    if (peak > 1000)
        soak = 0.5;
    return ramp + soak + cooling;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    double peak = atof(argv[1]);
    double ramp = ramp_hours(peak, atof(argv[2]));
    double total = firing_hours(ramp, peak);
    printf("ramp %.3f h, firing %.3f h\n", ramp, total);
}
