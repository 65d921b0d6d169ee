/* Print the probability of speech in each 32 ms of 16-bit, 16 kHz mono samples on standard input.
 *
 *   rnnc compile silero_vad.onnx --shape input=1x576 --shape state=2x1x128 \
 *       --state stateN=state --emit obj --name vad -o vad.o
 *   cc -I. examples/vad.c vad.o -o vad
 *   sox recording.wav -r 16000 -c 1 -t s16 - | ./vad
 */
#include <stdio.h>
#include <string.h>

#include "vad.h"

/* The model reads the new samples of a chunk after the last ones of the chunk before. */
enum { NEW = 512, OLD = VAD_IN_INPUT_ELEMENTS - NEW };

static _Alignas(64) unsigned char workspace[VAD_WORKSPACE_BYTES];

int main(void) {
  const int64_t rate = 16000;
  int16_t samples[NEW];
  float window[OLD + NEW] = {0};
  vad_state state;
  vad_reset(&state);

  for (long chunk = 0; fread(samples, sizeof *samples, NEW, stdin) == NEW; chunk++) {
    memmove(window, window + NEW, OLD * sizeof *window);
    for (int i = 0; i < NEW; i++) window[OLD + i] = samples[i] / 32768.0f;

    float speech;
    int status = vad_step(&state, window, &rate, &speech, workspace);
    if (status != VAD_SUCCESS) {
      fprintf(stderr, "error: %s\n", vad_message(status));
      return 1;
    }
    printf("%.3f s\t%.4f\n", (double)chunk * NEW / rate, speech);
  }
  return 0;
}
