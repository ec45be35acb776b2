"""Write a trained network as the 8-bit ONNX file that readers load."""

import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.shape_inference import quant_pre_process
from torch import Tensor, nn

from inkread.errors import InkreadError
from inkread.ink import Singles
from inkread.model_files import open_network

logger = logging.getLogger(__name__)

_MOST_DRIFT = 0.03


class _WithProbabilities(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        scores, features = self.network(frames)
        return scores.softmax(dim=2), features


def export(network: nn.Module, lines: Sequence[Singles], path: Path) -> None:
    """Write the network, provided that it still reads `lines` as PyTorch does."""
    model = _WithProbabilities(network).eval()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, warnings.catch_warnings():
        exact, folded, small = (Path(folder, name) for name in ("exact", "folded", "small"))
        # Only the tracing exporter keeps an LSTM as one operator of any length.
        warnings.simplefilter("ignore")
        names = ["frames", "probabilities", "features"]
        torch.onnx.export(
            model,
            (torch.from_numpy(lines[0][None]),),
            exact,
            input_names=names[:1],
            output_names=names[1:],
            dynamic_axes={name: {1: "time"} for name in names},
            opset_version=17,
            dynamo=False,
        )
        quant_pre_process(exact, folded, skip_symbolic_shape=True)
        # Seven-bit weights: with eight, sums overflow on processors that lack VNNI.
        kinds = ["MatMul", "LSTM"]
        quantize_dynamic(folded, small, kinds, per_channel=True, reduce_range=True)

        session, drifts = open_network(small), []
        for frames in lines:
            with torch.no_grad():
                expected = model(torch.from_numpy(frames[None]))[0].numpy()
            found = session.run(None, {"frames": frames[None]})[0]
            drifts.append(np.abs(found - expected).sum(axis=2).mean() / 2)
        drift = float(np.mean(drifts))
        if not drift <= _MOST_DRIFT:
            raise InkreadError(f"{path}: not written: it differs from PyTorch by {drift:.1%}")
        logger.info("%s differs from PyTorch by %.2f%% of probability", path, 100 * drift)
        small.replace(path)
