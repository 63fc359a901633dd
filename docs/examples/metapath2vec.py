"""Embeds authors from author-paper-author walks (Dong, Chawla and Swami 2017)."""

import tempfile

import numpy as np
import torch

import hopyard as hy

torch.manual_seed(0)
random = np.random.default_rng(0)
authors = random.integers(0, 300, 3000)
papers = 3 * random.integers(0, 200, 3000) + authors % 3  # Three fields.

with tempfile.TemporaryDirectory() as folder, hy.open(folder) as db:
    db.import_edges("wrote", {"src": authors, "dst": papers}, src_type="author", dst_type="paper")
    g = db.snapshot()
    everyone = g.get_nodes("author")
    table = torch.nn.Embedding(g.index_size("author"), 16, sparse=True)
    optimizer = torch.optim.SparseAdam(table.parameters(), lr=0.05)

    for step in range(60):
        walks = g.random_walk(everyone, ["wrote", "~wrote"], 20, seed=step)
        # Every other step is an author, and none is a dead end.
        windows = torch.from_numpy(walks.index[:, ::2]).unfold(1, 3, 1).flatten(0, 1)
        center, context = table(windows[:, :1]), table(windows[:, 1:])
        strangers = table(torch.randint_like(windows[:, 1:], table.num_embeddings))
        near, far = (center * context).sum(2), (center * strangers).sum(2)
        optimizer.zero_grad()
        (torch.nn.functional.softplus(-near) + torch.nn.functional.softplus(far)).mean().backward()
        optimizer.step()

    z = torch.nn.functional.normalize(table.weight.detach())
    nearest = (z @ z.T).fill_diagonal_(-1).argmax(1).numpy()
    fields = everyone.ids % 3
    print(f"nearest authors in the same field: {np.mean(fields == fields[nearest]):.2f}")
