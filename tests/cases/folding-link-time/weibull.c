#include <math.h>

double weibull_factor(double shape) {
    return tgamma(1 + 3 / shape);
}
