import torch
import warpmark

softmax = warpmark.Suite("softmax", rows=[4096], columns=[512, 4096])


@softmax.inputs
def inputs(rows: int, columns: int) -> tuple[torch.Tensor]:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    warpmark.work(bytes=2 * 4 * rows * columns)
    return (torch.randn(rows, columns, device=device),)


@softmax.reference
def reference(x: torch.Tensor) -> torch.Tensor:
    return x.double().softmax(-1).float()


@softmax.variant
def by_hand(x: torch.Tensor) -> torch.Tensor:
    powers = (x - x.amax(-1, keepdim=True)).exp()
    return powers / powers.sum(-1, keepdim=True)


@softmax.variant
def eager(x: torch.Tensor) -> torch.Tensor:
    return x.softmax(-1)


if __name__ == "__main__":
    warpmark.main()
