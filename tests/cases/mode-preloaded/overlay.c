#include <xmmintrin.h>

__attribute__((constructor)) static void speed_up_pixels(void) {
    _MM_SET_ROUNDING_MODE(_MM_ROUND_TOWARD_ZERO);
}
