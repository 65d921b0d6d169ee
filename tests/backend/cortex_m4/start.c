/* All that a model needs on the bare Cortex-M4 of QEMU's mps2-an386: no C library and no heap. */
#include <stddef.h>
#include <stdint.h>

int main(void);

static void semihost(int request, const void *argument) {
  register int r0 __asm__("r0") = request;
  register const void *r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

int putchar(int c) {
  semihost(0x03, &c);
  return c;
}

static void stop(int status) {
  const int application_exit[] = {0x20026, status};
  semihost(0x20, application_exit);
}

static void fault(void) { stop(99); }

void reset(void) {
  *(volatile uint32_t *)0xE000ED88 |= 0xF << 20; /* Switch the FPU on. */
  __asm__ volatile("dsb; isb");
  stop(main());
}

__attribute__((section(".vectors"))) const void *const vectors[] = {(void *)0x20100000, reset, fault, fault};

/* The ARM ABI's names for memmove and memset. */
void __aeabi_memmove(volatile char *to, const char *from, size_t n) {
  for (size_t i = 0; i < n; i++) to < from ? (to[i] = from[i]) : (to[n - 1 - i] = from[n - 1 - i]);
}
void __aeabi_memset(volatile char *to, size_t n, int byte) {
  while (n--) to[n] = byte;
}
void __aeabi_memclr(volatile char *to, size_t n) { __aeabi_memset(to, n, 0); }
