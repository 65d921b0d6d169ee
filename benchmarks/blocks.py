"""Recurrent blocks as researchers write them, each round a Python loop over time."""

import torch
from torch import nn
from torch.nn import functional as F


class Block(nn.Module):
    """In pieces, so that a peer can be given the step alone. rnnc sees only `forward`."""

    def forward(self, x):
        states, (rows, kept), ys = self.start(x), self.before(x), []
        for t in range(x.size(1)):
            *states, y = self.step(*states, *[row[:, t] for row in rows])
            ys.append(y)
        return self.after(torch.stack(ys, 1), *kept)


class Mamba(Block):
    def __init__(self, width, states=16):
        super().__init__()
        inner, self.sizes = 2 * width, [width // 16, states, states]
        self.enter, self.leave = nn.Linear(width, 2 * inner), nn.Linear(inner, width)
        self.conv = nn.Conv1d(inner, inner, 4, groups=inner)
        self.select, self.widen = nn.Linear(inner, sum(self.sizes)), nn.Linear(width // 16, inner)
        self.rates = nn.Parameter(-torch.rand(inner, states) * states)

    def start(self, x):
        return [torch.zeros(x.size(0), *self.rates.shape)]

    def before(self, x):
        u, gate = self.enter(x).chunk(2, -1)
        u = F.silu(self.conv(F.pad(u.transpose(1, 2), (3, 0))).transpose(1, 2))
        delta, b, c = self.select(u).split(self.sizes, -1)
        delta = F.softplus(self.widen(delta))
        return (delta, delta * u, b, c), (u, gate)

    def step(self, h, delta, drive, b, c):
        h = (delta[..., None] * self.rates).exp() * h + drive[..., None] * b[:, None]
        return h, (h * c[:, None]).sum(-1)

    def after(self, ys, u, gate):
        return self.leave((ys + u) * F.silu(gate))


class Rwkv(Block):
    def __init__(self, width):
        super().__init__()
        self.enter, self.leave = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mix, self.decay, self.bonus = (nn.Parameter(torch.rand(width)) for _ in range(3))

    def start(self, x):
        zeros = torch.zeros(x.size(0), x.size(2))
        return [zeros, zeros.clone(), zeros - 1e30]

    def before(self, x):
        r, k, v = self.enter(torch.lerp(F.pad(x, (0, 0, 1, -1)), x, self.mix)).chunk(3, -1)
        return (k, v), (r,)

    def step(self, top, bottom, peak, k, v):
        high = torch.maximum(peak, k + self.bonus)
        old, new = (peak - high).exp(), (k + self.bonus - high).exp()
        y = (old * top + new * v) / (old * bottom + new)
        high = torch.maximum(peak - self.decay, k)
        old, new = (peak - self.decay - high).exp(), (k - high).exp()
        return old * top + new * v, old * bottom + new, high, y

    def after(self, ys, r):
        return self.leave(r.sigmoid() * ys)


class DeltaRule(Block):
    def __init__(self, width, head=64):
        super().__init__()
        self.head, self.rate = head, nn.Linear(width, width // head)
        self.enter, self.leave = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def start(self, x):
        return [torch.zeros(x.size(0), x.size(2) // self.head, self.head, self.head)]

    def before(self, x):
        q, k, v = (y.unflatten(-1, (-1, self.head)) for y in self.enter(x).chunk(3, -1))
        return (q, F.normalize(k, dim=-1), v, self.rate(x).sigmoid()[..., None]), ()

    def step(self, memory, q, k, v, rate):
        error = rate * (v - (k[:, :, None] @ memory)[:, :, 0])
        memory = memory + k[..., None] * error[:, :, None]
        return memory, (q[:, :, None] @ memory)[:, :, 0]

    def after(self, ys):
        return self.leave(ys.flatten(2))


class MinGru(Block):
    def __init__(self, width):
        super().__init__()
        self.gates = nn.Linear(width, 2 * width)

    def start(self, x):
        return [torch.zeros(x.size(0), x.size(2))]

    def before(self, x):
        z, candidate = self.gates(x).chunk(2, -1)
        return (z.sigmoid(), candidate), ()

    def step(self, h, z, candidate):
        h = h + z * (candidate - h)
        return h, h

    def after(self, ys):
        return ys


BLOCKS = {"mamba": Mamba, "rwkv": Rwkv, "delta-rule": DeltaRule, "min-gru": MinGru}


class SelectiveScan(nn.Module):
    """As in Mamba's reference code, with the decays of all the steps made first."""

    def __init__(self, channels, states=16):
        super().__init__()
        self.register_buffer("rates", -torch.rand(channels, states) * states)

    def forward(self, delta, u, b, c):
        decays = (delta[..., None] * self.rates).exp()
        drives = (delta * u)[..., None] * b[:, :, None]
        h, ys = torch.zeros(u.size(0), *self.rates.shape), []
        for t in range(u.size(1)):
            h = decays[:, t] * h + drives[:, t]
            ys.append((h * c[:, t, None]).sum(-1))
        return torch.stack(ys, 1)
