"""Stores a graph's large weights as int8."""

import logging
from pathlib import Path

from onnxruntime.quantization import quantize_dynamic


def quantise(graph: Path, output: Path, operators: list[str]) -> None:
    # It advises, through the root logger, a preparation step that these graphs do not need.
    logging.disable(logging.WARNING)
    try:
        quantize_dynamic(graph, output, operators, per_channel="MatMul" in operators)
    finally:
        logging.disable(logging.NOTSET)
