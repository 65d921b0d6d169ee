/* Starts a bare Cortex-M of QEMU's, which prints and stops by semihosting. */
#include <stddef.h>
#include <stdint.h>

int main(void);
void *memset(void *to, int byte, size_t n);
extern char stack_top[];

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
#ifdef __ARM_FP /* Left off, the unit faults on any instruction of its own. */
  *(volatile uint32_t *)0xE000ED88 |= 0xF << 20;
  __asm__ volatile("dsb; isb");
#endif
  stop(main());
}

__attribute__((section(".vectors"))) const void *const vectors[] = {stack_top, reset, fault, fault};

/* Arm's ABI has the arguments in another order. */
void __aeabi_memset(void *to, size_t n, int byte) { memset(to, byte, n); }
void __aeabi_memclr(void *to, size_t n) { memset(to, 0, n); }
