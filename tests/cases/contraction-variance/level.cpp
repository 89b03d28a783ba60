// Spread of repeated height readings at each benchmark.
#include "stats.h"
#include <cmath>
#include <cstdio>

struct Mark {
    const char *name;
    double celsius;
    std::vector<double> heights;
};

static double staff_length(double celsius) {
    return 3.0 * (1 + 1.17e-5 * (celsius - 20)) - 0.21 * celsius / 7 + celsius * 0.031;
}

int main() {
    std::vector<Mark> marks = {{"church", 11.7, {412.31, 412.35, 412.28, 412.33}},
                               {"bridge", 14.9, {388.17, 388.17}},
                               {"mill", 23.7, {401.73, 401.73}}};
    for (const Mark &m : marks) {
        double spread = std::sqrt(variance(m.heights));
        std::printf("%s: spread %.6f m, staff %.4f m\n", m.name, spread, staff_length(m.celsius));
    }
}
