"""Write a trained network as the 8-bit ONNX file that inkread loads."""

import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.shape_inference import quant_pre_process
from torch import Tensor, nn

from inkread.errors import InkreadError
from inkread.ink import Singles
from inkread.model_files import open_network
from inkread.readers.bundle import Bundle

logger = logging.getLogger(__name__)

_MOST_DRIFT = 0.06


class _WithProbabilities(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        scores, features = self.network(frames)
        return scores.softmax(dim=2), features


def export_reader(network: nn.Module, bundle: Bundle, lines: Sequence[Singles], path: Path) -> None:
    axes = {name: {1: "time"} for name in ("frames", "probabilities", "features")}
    trials = [(frames[None],) for frames in lines]
    export(_WithProbabilities(network), trials, axes, bundle.metadata(), path)


def export(
    network: nn.Module,
    trials: Sequence[tuple[np.ndarray, ...]],
    axes: Mapping[str, Mapping[int, str]],
    notes: dict[str, str],
    path: Path,
    kinds: Sequence[str] = ("MatMul", "LSTM", "Gather"),
) -> None:
    """Write the network, provided that its first output for `trials` is still PyTorch's.

    `axes` names each input and then each output, with those of their axes that vary in length.
    `kinds` are the operators that run in 8 bits.
    """
    network.eval()
    sources, results = list(axes)[: len(trials[0])], list(axes)[len(trials[0]) :]
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, warnings.catch_warnings():
        exact, folded, small = (Path(folder, name) for name in ("exact", "folded", "small"))
        # Only the tracing exporter keeps an LSTM as one operator of any length.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, trials[0])),
            exact,
            input_names=sources,
            output_names=results,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
        quant_pre_process(exact, folded, skip_symbolic_shape=True)
        # Seven-bit weights: with eight, sums overflow on processors that lack VNNI.
        quantize_dynamic(folded, small, list(kinds), per_channel=True, reduce_range=True)
        model = onnx.load(small)
        onnx.helper.set_model_props(model, notes)
        onnx.save(model, small)

        session, drifts = open_network(small), []
        for trial in trials:
            with torch.no_grad():
                expected = network(*map(torch.from_numpy, trial))[0].numpy()
            found = session.run(None, dict(zip(sources, trial, strict=True)))[0]
            drifts.append(np.abs(found - expected).sum() / np.abs(expected).sum())
        drift = float(np.mean(drifts))
        if not drift <= _MOST_DRIFT:
            raise InkreadError(f"{path}: not written: it differs from PyTorch by {drift:.1%}")
        logger.info("%s differs from PyTorch by %.2f%%", path, 100 * drift)
        small.replace(path)
