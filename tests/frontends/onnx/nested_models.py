"""Models with a branch, a loop, and functions of their own."""

from tests.helpers.small_models import parse


def branching(then, otherwise, condition="Identity(c)"):
    return parse(f"""g (float[n, 3] x, bool c, float[m] other) => (float[] y)
        <int64 one = {{1}}, int64 zero = {{0}}, int64[1] first = {{0}}, float[2] two = {{1, 2}}> {{
        shape = Shape(x)
        rows = Gather(shape, zero)
        test = {condition}
        y = If(test) <
            then_branch = a () => (float[] p) {{ [then] p = {then} }},
            else_branch = b () => (float[] q) {{ [else] q = {otherwise} }}>
    }}""")


def looping(header, again="Identity(going)", following="Add(h, w)", row="Mul(h, f)"):
    return parse(f"""g (int64 n, bool c, float[k] h0, float[1] w0)
        => (float[] last, float[] w1, float[] rows)
        <int64 far = {{9223372036854775807}}, int64 three = {{3}}> {{
        last, w1, rows = Loop({header}, h0, w0) <
            body = step (int64 i, bool going, float[] h, float[1] w)
                => (bool again, float[] next, float[1] same, float[] row) {{
                f = Cast<to = 1>(i)
                again = {again}
                next = {following}
                same = Identity(w)
                row = {row}
            }}>
    }}""")


FUNCTIONS = """
g (float[n] x) => (float[n] y) {
    [outer] t = local.Twice<slope = 0.5>(x)
    y = local.Leaky(t)
}
<domain: "local", opset_import: ["" : 20, "local" : 1]>
Twice <slope> (a) => (c) {
    [first] b = local.Leaky<alpha: float = @slope>(a)
    c = Add(b, b)
}
<domain: "local", opset_import: ["" : 20]>
Leaky <alpha: float = 0.25> (a, low) => (c) {
    [relu] b = LeakyRelu<alpha: float = @alpha>(a)
    c = Clip(b, low)
}"""
