"""torch.cdist and topk at the smaller KNN targets. Run it with `run --cache hot`, to compare with
`warpmark run --preset targets --cache hot`."""

import torch
import warpmark

knn = warpmark.Suite("knn", batch=[1], queries=[8192], points=[8192], dims=[3], k=[8])
knn.point(queries=[16384], points=[16384], k=[1, 8, 16, 32])
knn.point(batch=[32], queries=[1024], points=[1024], k=[16])
knn.point(queries=[65536], points=[65536])
knn.point(queries=[256], points=[262144])
for size, neighbors in ((16, 8), (64, 16), (128, 32)):
    knn.point(dims=[size], k=[neighbors])


@knn.inputs
def inputs(
    batch: int, queries: int, points: int, dims: int, k: int
) -> tuple[torch.Tensor, torch.Tensor, int]:
    clouds = [torch.rand(batch, rows, dims, device="cuda") for rows in (queries, points)]
    return clouds[0], clouds[1], k


@knn.variant
def cdist(queries: torch.Tensor, points: torch.Tensor, k: int) -> torch.Tensor:
    return torch.cdist(queries, points).topk(k, largest=False).values


# cdist expands the square into a matrix product, which loses the precision of small distances.
@knn.reference(atol=2e-3)
def in_double(queries: torch.Tensor, points: torch.Tensor, k: int) -> torch.Tensor:
    parts = [cdist(part.double(), points.double(), k) for part in queries.split(4096, dim=1)]
    return torch.cat(parts, dim=1).float()


if __name__ == "__main__":
    warpmark.main()
