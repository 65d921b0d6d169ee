"""Builds object files, and links them into C programs that print their outputs."""

import subprocess

import numpy as np

import rnnc
from rnnc.backend.object_file import object_file

C_FLAGS = ["-O1", "-std=c11", "-Wall", "-Wextra", "-Werror"]


def built(source, name="net", cpu=None, shapes=None, debug=False, triple=None, **options):
    module = rnnc.load(source, shapes, **options)
    rnnc.Pipeline.default().for_target(cpu, triple).run(module)
    return object_file(module, name, debug)


def output_of(*words, folder=None, input=None):
    done = subprocess.run(
        list(map(str, words)), cwd=folder, input=input, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done.stderr.decode()
    return (done.stdout or done.stderr).decode()


def linked(folder, objects, source, compiler=("cc",)):
    for name, compiled in objects.items():
        (folder / f"{name}.o").write_bytes(compiled.image)
        (folder / f"{name}.h").write_text(compiled.header)
    (folder / "main.c").write_text(source)
    files = ["main.c", *(f"{name}.o" for name in objects)]
    output_of(compiler[0], *C_FLAGS, *files, *compiler[1:], "-o", "main", folder=folder)
    return folder / "main"


def program(names, x, body):
    """C that has `x`, and a `print` of floats as hexadecimal bytes."""
    includes = "".join(f'#include "{name}.h"\n' for name in names)
    return f"""{includes}
int putchar(int);
static const float x[] = {{{", ".join(float(value).hex() for value in x.flat)}}};
static void print(const void *floats, int count) {{
  const unsigned char *bytes = floats;
  for (int i = 0; i < 8 * count; i++)
    putchar("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
}}
int main(void) {{ {body} return 0; }}
"""


def static_call(name):
    return f"""{{
  static _Alignas(64) char workspace[{name.upper()}_WORKSPACE_BYTES];
  static float y[{name.upper()}_OUT_Y_ELEMENTS];
  if ({name}_run(x, y, workspace)) return 1;
  print(y, {name.upper()}_OUT_Y_ELEMENTS);
}}"""


def assert_prints(text, *models, x):
    expected = np.concatenate([rnnc.interpret(model, {"x": x})[0].ravel() for model in models])
    np.testing.assert_allclose(np.frombuffer(bytes.fromhex(text), np.float32), expected, atol=2e-6)
