/* AVX-512's masks, compression, scatters, gathers and embedded rounding. */
#include "show.h"
#include <immintrin.h>

double in[8], out[8], table[16];

int main(void) {
    for (int i = 0; i < 8; i++)
        in[i] = i % 2 ? two / three : two - seven;
    __m512d values = _mm512_loadu_pd(in), sevens = _mm512_set1_pd(seven);
    __mmask8 positive = _mm512_cmp_pd_mask(values, _mm512_setzero_pd(), _CMP_GT_OQ);
    _mm512_storeu_pd(out, _mm512_mask_mul_pd(values, positive, values, sevens));
    SHOW("sub(2,7)", out[6]);
    SHOW("mul(7,div(2,3))", out[7]);
    _mm512_mask_compressstoreu_pd(table, positive, values);
    SHOW("div(2,3)", table[2]);

    __m256i indexes = _mm256_setr_epi32(15, 14, 13, 12, 11, 10, 9, 8);
    _mm512_i32scatter_pd(table, indexes, values, 8);
    SHOW("div(2,3)", table[8]);
    SHOW("sub(2,7)", table[15]);
    _mm512_storeu_pd(out, _mm512_i32gather_pd(indexes, table, 8));
    SHOW("sub(2,7)", out[0]);

    _mm512_storeu_pd(out, _mm512_div_round_pd(values, sevens, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC));
    SHOW("div(sub(2,7),7)", out[4]);
}
