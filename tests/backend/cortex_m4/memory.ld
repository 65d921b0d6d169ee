ENTRY(reset)
PROVIDE(__aeabi_memcpy = __aeabi_memmove);
PROVIDE(__aeabi_memcpy4 = __aeabi_memmove);
PROVIDE(__aeabi_memcpy8 = __aeabi_memmove);
PROVIDE(__aeabi_memmove4 = __aeabi_memmove);
PROVIDE(__aeabi_memset4 = __aeabi_memset);
PROVIDE(__aeabi_memclr4 = __aeabi_memclr);
PROVIDE(__aeabi_memclr8 = __aeabi_memclr);

SECTIONS {
  .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) }
  .bss 0x20000000 : { *(.bss*) }
  /DISCARD/ : { *(.ARM.exidx*) }
}
