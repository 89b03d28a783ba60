void divide_flat(float *restrict out, const float *raw, const float *flat, int n);
float sky_level(const float *flat, int n);
