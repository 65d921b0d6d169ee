ENTRY(reset)
PROVIDE(__aeabi_memmove = memmove);
PROVIDE(__aeabi_memmove4 = memmove);
PROVIDE(__aeabi_memmove8 = memmove);
PROVIDE(__aeabi_memcpy = memmove);
PROVIDE(__aeabi_memcpy4 = memmove);
PROVIDE(__aeabi_memcpy8 = memmove);
PROVIDE(__aeabi_memset4 = __aeabi_memset);
PROVIDE(__aeabi_memset8 = __aeabi_memset);
PROVIDE(__aeabi_memclr4 = __aeabi_memclr);
PROVIDE(__aeabi_memclr8 = __aeabi_memclr);

/* The linker's command line says where the board has FLASH and RAM. */
SECTIONS {
  .text FLASH : { KEEP(*(.vectors)) *(.text*) *(.rodata*) }
  .bss RAM : { *(.bss*) . = ALIGN(8) + 32K; stack_top = .; }
  /DISCARD/ : { *(.ARM.exidx*) }
}
