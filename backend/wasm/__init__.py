"""WebAssembly: an object file, linked, with a script that calls it as a C program would."""
