double horner(const double *coefficient, int count, double x) {
    double value = 0;
    for (int i = 0; i < count; i++)
        value = value * x + coefficient[i];
    return value;
}
