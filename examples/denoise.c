/* Denoise 16-bit, 16 kHz mono samples from standard input to standard output, as they arrive.
 *
 *   python examples/denoise.py nsnet2-20ms-baseline.onnx noisy.wav clean.wav --save denoiser.onnx
 *   rnnc compile denoiser.onnx --time-axis noisy=1 --emit obj --name denoiser -o denoiser.o
 *   cc -O2 -I. examples/denoise.c denoiser.o -o denoise
 *   sox noisy.wav -t s16 - | ./denoise | sox -t s16 -r 16000 -c 1 - clean.wav
 */
#include <stdio.h>

#include "denoiser.h"

static _Alignas(64) unsigned char workspace[DENOISER_WORKSPACE_BYTES];
static denoiser_state state;

static int16_t to_sample(float x) {
  x = x * 32768 + (x < 0 ? -0.5f : 0.5f);
  return x <= -32768 ? -32768 : x < 32767 ? (int16_t)x : 32767;
}

int main(void) {
  int16_t samples[DENOISER_IN_NOISY_FRAMES];
  float noisy[DENOISER_IN_NOISY_ELEMENTS], clean[DENOISER_OUT_CLEAN_ELEMENTS];
  int64_t count, final, owed = 0;
  int status;

  denoiser_reset(&state);
  do {
    count = fread(samples, sizeof *samples, DENOISER_IN_NOISY_FRAMES, stdin);
    for (int i = 0; i < count; i++) noisy[i] = samples[i] / 32768.0f;
    status = count ? denoiser_step(&state, noisy, count, clean, &final, workspace)
                   : denoiser_flush(&state, clean, &final, workspace);
    if (status != DENOISER_SUCCESS && status != DENOISER_MORE) {
      fprintf(stderr, "error: %s\n", denoiser_message(status));
      return 1;
    }
    /* The model rounds the length up to a whole hop. */
    owed += count;
    for (int i = 0; i < final && owed > 0; i++, owed--) {
      int16_t sample = to_sample(clean[i]);
      fwrite(&sample, sizeof sample, 1, stdout);
    }
    fflush(stdout);
  } while (count || status == DENOISER_MORE);
  return ferror(stdin) || ferror(stdout);
}
