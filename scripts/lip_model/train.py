"""Trains the network on the corpus. It needs PyTorch, which the package itself does not.

Usage: python -m lip_model.train CORPUS OUTPUT.npz [BATCHES]
"""

from __future__ import annotations

import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from face_behaviour.speech.lips import visemes
from face_behaviour.speech.lips.network import DILATIONS, OUTPUTS, WIDTH
from face_behaviour.speech.lips.spectrum import FEATURES
from lip_model.corpus import HELD_OUT
from lip_model.scenes import Scenes, prepare

SEED = 2005
BATCH = 16  # scenes
POOL, FRESH = 1000, 7  # scenes to choose from, and new ones for each batch; they are dear to draw
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 3e-3, 0.15, 0.1
# Each voice's share of the scenes, by its engine. Kokoro is many speakers.
SHARES = {"kokoro": 6.0, "festival": 1.5, "piper": 1.5, "flite": 1.0, "espeak": 1.5}
CHANCES = [visemes.ARTICULATORS.index("seal"), visemes.HOLD, OUTPUTS - 1]  # these are logits
# What a squared error costs: jaw, seal, round, flare, tuck, tongue, hold, voiced
COSTS = torch.tensor([30.0, 0.0, 6.0, 4.0, 3.0, 2.0, 0.0, 0.0])
CHANCE_COSTS = torch.tensor([3.0, 1.5, 0.5])
STIRRING_COST = 3.0  # times more, for a mouth that moves where it should rest
CENTRE, SCALE = 0.45, 4.0  # bring the features to about unit size
SHRINKING = 4.0  # brings the sum of the residual layers to about unit size


class Model(nn.Module):
    """`speech.lips.network.Network`, with what only helps it to learn.

    That is batch normalisation, dropout, and the viseme as a further output.
    """

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(FEATURES, WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH, bias=False) for _ in DILATIONS)
        self.norms = nn.ModuleList(nn.BatchNorm1d(WIDTH) for _ in DILATIONS)
        self.last = nn.Linear(WIDTH, OUTPUTS + len(visemes.VISEMES))
        nn.init.zeros_(self.last.weight)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """From (scenes, steps, features) to (scenes, steps, outputs and visemes)."""
        hidden = self.first((features - CENTRE) * SCALE)
        for gap, layer, norm in zip(DILATIONS, self.layers, self.norms, strict=True):
            inputs = functional.pad(hidden, (0, 0, 2 * gap, 0))
            taps = torch.cat([inputs[:, : -2 * gap], inputs[:, gap:-gap], hidden], dim=2)
            hidden = hidden + norm(layer(taps.flatten(0, 1))).relu().view_as(hidden)
        with torch.autocast("cpu", enabled=False):
            return self.last(functional.dropout(hidden.float(), DROPOUT, self.training) / SHRINKING)

    @torch.no_grad()
    def save(self, path: str) -> None:
        """Write plain weights and biases, with each normalisation folded in."""
        first = self.first.weight * SCALE
        pairs = [(first, self.first.bias - CENTRE * first.sum(dim=1))]
        for layer, norm in zip(self.layers, self.norms, strict=True):
            scale = norm.weight / (norm.running_var + norm.eps).sqrt()
            pairs.append((layer.weight * scale[:, None], norm.bias - norm.running_mean * scale))
        pairs.append((self.last.weight[:OUTPUTS] / SHRINKING, self.last.bias[:OUTPUTS]))
        arrays = {}
        for n, (weights, biases) in enumerate(pairs):
            arrays[f"weights_{n}"] = weights.T.contiguous().half().numpy()
            arrays[f"biases_{n}"] = biases.detach().numpy()
        np.savez_compressed(path, **arrays)


def losses(model: Model, features: torch.Tensor, taught: torch.Tensor) -> torch.Tensor:
    """Of the articulators, of the chances, and of the viseme."""
    with torch.autocast("cpu", torch.bfloat16):
        outputs = model(features).flatten(0, 1)
    taught = taught.flatten(0, 1)
    squares = (outputs[:, :OUTPUTS] - taught[:, :OUTPUTS]).square()
    chances = functional.binary_cross_entropy_with_logits(
        outputs[:, CHANCES], taught[:, CHANCES].clamp(0, 1), reduction="none"
    )
    chances[:, 1] *= 1 + STIRRING_COST * (taught[:, visemes.HOLD] < 0.02)
    viseme = functional.cross_entropy(outputs[:, OUTPUTS:], taught[:, -1].long())
    return torch.stack([squares.mean(0) @ COSTS, chances.mean(0) @ CHANCE_COSTS, viseme / 2])


def batch(scenes: Scenes, size: int) -> list[torch.Tensor]:
    """Features, and what they should give."""
    drawn = zip(*(scenes.draw() for _ in range(size)), strict=True)
    return [torch.from_numpy(np.array(part, np.float32)) for part in drawn]


def read_scenes(folders: list[Path], rng: np.random.Generator) -> Scenes:
    """Scenes of the voices in some folders."""
    voices = [[prepare(path) for path in sorted(folder.glob("*.npz"))] for folder in folders]
    return Scenes(voices, np.array([SHARES.get(f.name.split("-")[0], 1.0) for f in folders]), rng)


def main(corpus: str, output: str, batches: str = "14000") -> None:
    """Train, and print the losses on the voices that are held out."""
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    rng, folders = np.random.default_rng(SEED), sorted(Path(corpus).iterdir())
    held_out = batch(read_scenes([f for f in folders if f.name.startswith(HELD_OUT)], rng), 100)
    scenes = read_scenes([f for f in folders if not f.name.startswith(HELD_OUT)], rng)
    pool = batch(scenes, POOL)
    model, count, recent = Model(), int(batches), torch.zeros(3)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, count, pct_start=0.05)
    for done in range(1, count + 1):
        replaced, chosen = (torch.randperm(POOL)[:size] for size in (FRESH, BATCH))
        for part, fresh in zip(pool, batch(scenes, FRESH), strict=True):
            part[replaced] = fresh
        loss = losses(model.train(), *(part[chosen] for part in pool))
        optimiser.zero_grad()
        loss.sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        recent = recent.lerp(loss.detach(), 0.02)
        if done % 500 == 0 or done == count:
            with torch.no_grad():
                unheard = losses(model.eval(), *held_out)
            print(done, recent.numpy().round(3), "held out", unheard.numpy().round(3), flush=True)
            model.save(output)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
