/* Starts a program with no C library under qemu-riscv32, which lends it `write` and `exit`. */
int main(void);

static void request(long number, long first, const void *second, long third) {
  register long a7 __asm__("a7") = number, a0 __asm__("a0") = first, a2 __asm__("a2") = third;
  register const void *a1 __asm__("a1") = second;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

int putchar(int c) {
  request(64, 1, &c, 1);
  return c;
}

void _start(void) { request(93, main(), 0, 0); }
