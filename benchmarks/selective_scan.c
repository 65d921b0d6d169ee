/* The selective scan as a plain fused loop, in both orders. glibc has the vector expf. */
#include <math.h>

#define STATES 16
#define ARGUMENTS                                                                              \
    long steps, long channels, const float *restrict rates, const float *restrict delta,       \
        const float *restrict u, const float *restrict b, const float *restrict c,             \
        float *restrict h, float *restrict y

/* rates and h are [channels][STATES]. */
void states_inside(ARGUMENTS) {
    for (long t = 0; t < steps; t++)
        for (long d = 0; d < channels; d++) {
            float step = delta[t * channels + d], drive = step * u[t * channels + d], sum = 0;
#pragma omp simd reduction(+ : sum)
            for (long n = 0; n < STATES; n++) {
                long at = d * STATES + n;
                h[at] = expf(step * rates[at]) * h[at] + drive * b[t * STATES + n];
                sum += h[at] * c[t * STATES + n];
            }
            y[t * channels + d] = sum;
        }
}

/* rates and h are [STATES][channels]. */
void channels_inside(ARGUMENTS) {
    for (long t = 0; t < steps; t++, delta += channels, u += channels, y += channels) {
        for (long d = 0; d < channels; d++)
            y[d] = 0;
        for (long n = 0; n < STATES; n++)
#pragma omp simd
            for (long d = 0; d < channels; d++) {
                long at = n * channels + d;
                h[at] = expf(delta[d] * rates[at]) * h[at] + delta[d] * u[d] * b[t * STATES + n];
                y[d] += h[at] * c[t * STATES + n];
            }
    }
}
