"""Compile a PyTorch model once, and run it at any batch size and length."""

import torch

import rnnc


class Tagger(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = torch.nn.Embedding(1000, 32)
        self.lstm = torch.nn.LSTM(32, 64, batch_first=True, bidirectional=True)
        self.head = torch.nn.Linear(128, 10)

    def forward(self, tokens):
        return self.head(self.lstm(self.embed(tokens))[0]).log_softmax(-1)


tagger, tokens = Tagger().eval(), torch.randint(1000, (3, 50))
sizes = {"tokens": {0: torch.export.Dim("batch"), 1: torch.export.Dim("time")}}
model = rnnc.compile(rnnc.from_torch(tagger, (tokens[:1, :8],), dynamic_shapes=sizes))
print("difference from PyTorch:", abs(model(tokens)[0] - tagger(tokens).detach().numpy()).max())
