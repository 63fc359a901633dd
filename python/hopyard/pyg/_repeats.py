"""A subgraph has each seed once, but PyG's first `batch_size` nodes are the inputs themselves."""

from typing import Any

import torch

from hopyard.pyg._sampling import Sample


def repeat_seeds(sample: Sample, node_type: str) -> None:
    """Gives each repeat of a seed a node of its own, with the edges drawn for the first."""
    seed_index = sample.seed_index[node_type]
    nodes = sample.stores[node_type]
    inputs, distinct = len(seed_index), nodes["num_sampled_nodes"][0]
    if inputs == distinct:
        return
    size = sum(nodes["num_sampled_nodes"])
    positions = torch.arange(size + inputs - distinct, device=seed_index.device)
    firsts = torch.full_like(positions[:distinct], inputs)
    firsts.scatter_reduce_(0, seed_index, positions[:inputs], "amin")
    moved_to = torch.cat([firsts, positions[inputs:]])
    _select(nodes, torch.cat([seed_index, positions[distinct : len(moved_to)]]), size)
    nodes["num_sampled_nodes"][0] = inputs

    for key, edges in sample.stores.items():
        if isinstance(key, str) or node_type not in (key[0], key[2]):
            continue
        src, dst = edges.pop("edge_index")
        src = moved_to[src] if key[0] == node_type else src
        if key[2] == node_type and edges["num_sampled_edges"]:
            drawn = edges["num_sampled_edges"][0]  # They come first, in order of their seeds.
            sizes = torch.bincount(dst[:drawn], minlength=distinct)
            owners = torch.repeat_interleave(sizes[seed_index])
            shift = sizes.cumsum(0)[seed_index] - sizes[seed_index].cumsum(0)
            copies = torch.arange(len(owners), device=dst.device) + shift[owners]
            rows = torch.cat([copies, torch.arange(drawn, len(dst), device=dst.device)])
            src, dst = src[rows], torch.cat([owners, moved_to[dst[drawn:]]])
            _select(edges, rows, len(edges["e_id"]))
            edges["num_sampled_edges"][0] = len(owners)
        edges["edge_index"] = torch.stack([src, dst])


def _select(store: dict[str, Any], rows: torch.Tensor, size: int) -> None:
    for name, values in store.items():
        if isinstance(values, torch.Tensor) and values.shape[:1] == (size,):
            store[name] = values[rows.to(values.device)]
        elif (
            isinstance(values, list) and len(values) == size and not name.startswith("num_sampled")
        ):
            store[name] = [values[row] for row in rows.tolist()]
