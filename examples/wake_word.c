/* Listen for a wake word with a microWakeWord model, in integers and with no heap.
 *
 *   rnnc compile okay_nabu.tflite --cpu cortex-m4+nofp --emit obj --name wake -o wake.o
 *   arm-none-eabi-gcc -mcpu=cortex-m4 -I. examples/wake_word.c wake.o board.c ...
 */
#include "wake.h"

/* The board's: wait for the next three frames of 40 features. Zero if there are no more. */
int read_features(int8_t features[3 * 40]);
void on_wake_word(void);

/* The word is heard when the mean of the last few probabilities, in 256ths, passes a threshold. */
enum { WINDOW = 5, THRESHOLD = 248 };

static _Alignas(64) unsigned char workspace[WAKE_WORKSPACE_BYTES];
static wake_state state;

int main(void) {
  int8_t features[3 * 40];
  uint8_t recent[WINDOW] = {0};
  int was_heard = 0;
  wake_reset(&state);

  for (int next = 0; read_features(features); next = (next + 1) % WINDOW) {
    if (wake_step(&state, features, &recent[next], workspace) != WAKE_SUCCESS) return 1;

    int total = 0;
    for (int i = 0; i < WINDOW; i++) total += recent[i];
    int is_heard = total > WINDOW * THRESHOLD;
    if (is_heard && !was_heard) on_wake_word();
    was_heard = is_heard;
  }
  return 0;
}
