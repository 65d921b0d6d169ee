/* All of the C library that a model without float64 may call. */
#include <stddef.h>

void *memmove(void *to, const void *from, size_t n) {
  volatile char *t = to;
  const char *f = from;
  for (size_t i = 0; i < n; i++) to < from ? (t[i] = f[i]) : (t[n - 1 - i] = f[n - 1 - i]);
  return to;
}

void *memcpy(void *to, const void *from, size_t n) { return memmove(to, from, n); }

void *memset(void *to, int byte, size_t n) {
  while (n--) ((volatile char *)to)[n] = byte;
  return to;
}

/* For a core with no floating-point unit. Newton's steps fall until they reach the root. */
float sqrtf(float x) {
  if (x < 0) return __builtin_nanf("");
  if (x == 0 || x - x != 0) return x;
  double root = x > 1 ? x : 1, next;
  while ((next = (root + x / root) / 2) < root) root = next;
  return root;
}
