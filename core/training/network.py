"""DeBERTa-v3 with the judge's heads.

Written out because short statements need few relative positions, and only the first token is read at the end:
it trains and runs in about half the time of the general implementation.
"""

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from training.base import base_file
from training.word_table import WordTable

WIDTH, HEADS, LAYERS = 384, 6, 12
EARLY_LAYERS = 4
REACH = 48  # Tokens further apart than this count as this far apart.
OUTPUTS = 5  # same, refines, replaces, both; keep
_NLI_ROWS = [1, 2, 0, 2]  # entailment, neutral, contradiction, neutral
_SCALE = (3 * WIDTH / HEADS) ** -0.5
_LAYER_PARTS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}


def _norm() -> nn.LayerNorm:
    return nn.LayerNorm(WIDTH, eps=1e-7)


def _by_head(states: Tensor) -> Tensor:
    return states.reshape(states.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.norm = _norm(), _norm()
        self.fixed: tuple[Tensor, Tensor] | None = None

    def position_tables(self, positions: Tensor) -> tuple[Tensor, Tensor]:
        keys, queries = (
            _by_head(part(positions[None]))[0].transpose(-1, -2) * _SCALE for part in (self.key, self.query)
        )
        return keys, queries

    def forward(
        self, hidden: Tensor, positions: Tensor, distances: Tensor, padding: Tensor | None, first_only: bool
    ) -> Tensor:
        asking = hidden[:, :1] if first_only else hidden
        distances = distances[:, :, :1] if first_only else distances
        query, key, value = map(_by_head, (self.query(asking), self.key(hidden), self.value(hidden)))
        position_keys, position_queries = self.fixed or self.position_tables(positions)
        scores = query @ key.transpose(-1, -2) * _SCALE
        scores = scores + self._against(query, position_keys).gather(-1, distances)
        scores = scores + self._against(key, position_queries).transpose(-1, -2).gather(-2, distances)
        if padding is not None:
            scores = scores + padding
        seen = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        hidden = self.mix_norm(asking + self.mix(seen))
        return self.norm(hidden + self.narrow(functional.gelu(self.widen(hidden))))

    def _against(self, states: Tensor, table: Tensor) -> Tensor:
        if self.fixed:  # onnxruntime would repack a table on the right for every run.
            return (table @ states.transpose(-1, -2)).transpose(-1, -2)
        return torch.einsum("bhld,hdp->bhlp", states, table)


class Network(nn.Module):
    def __init__(self, vocabulary: list[int]) -> None:
        super().__init__()
        base = load_file(base_file("model.safetensors"))

        def copy(module: nn.Module, name: str) -> None:
            module.load_state_dict({part: base[f"{name}.{part}"] for part in ("weight", "bias")})

        words, middle = base["deberta.embeddings.word_embeddings.weight"][vocabulary], 256
        words_norm, positions_norm = _norm(), _norm()
        copy(words_norm, "deberta.embeddings.LayerNorm")
        copy(positions_norm, "deberta.encoder.LayerNorm")
        with torch.no_grad():
            self.words = WordTable(words_norm(words))
            near = base["deberta.encoder.rel_embeddings.weight"][middle - REACH : middle + REACH + 1]
            self.positions = positions_norm(near)

        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        for index, layer in enumerate(self.layers):
            for ours, theirs in _LAYER_PARTS.items():
                copy(getattr(layer, ours), f"deberta.encoder.layer.{index}.{theirs}")
        self.early_head = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, OUTPUTS))
        self.late_head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, OUTPUTS))
        copy(self.late_head[0], "pooler.dense")
        with torch.no_grad():
            self.late_head[2].weight[:-1] = base["classifier.weight"][_NLI_ROWS]
            self.late_head[2].bias[:-1] = base["classifier.bias"][_NLI_ROWS]

    def early(self, tokens: Tensor, present: Tensor | None = None) -> tuple[Tensor, Tensor]:
        hidden = self._through(range(EARLY_LAYERS), self.words(tokens), present)
        mean = (
            hidden.mean(1)
            if present is None
            else (hidden * present[..., None]).sum(1) / present.sum(1)[:, None]
        )
        return self.early_head(torch.cat([hidden[:, 0], mean], -1)), hidden

    def late(self, hidden: Tensor, present: Tensor | None = None) -> Tensor:
        return self.late_head(self._through(range(EARLY_LAYERS, LAYERS), hidden, present)[:, 0])

    def fix_positions(self) -> None:
        """Once training is over, each layer's view of the positions is a constant."""
        with torch.no_grad():
            for layer in self.layers:
                keys, queries = layer.position_tables(self.positions)
                layer.fixed = keys.mT.contiguous(), queries.mT.contiguous()

    def _through(self, indexes: range, hidden: Tensor, present: Tensor | None) -> Tensor:
        places = torch.arange(hidden.shape[1])
        distances = (places[:, None] - places[None]).clamp(-REACH, REACH) + REACH
        distances = distances.expand(hidden.shape[0], HEADS, -1, -1)
        padding = None if present is None else torch.where(present, 0.0, -1e4)[:, None, None].bfloat16()
        for index in indexes:
            hidden = self.layers[index](hidden, self.positions, distances, padding, index == LAYERS - 1)
        return hidden
