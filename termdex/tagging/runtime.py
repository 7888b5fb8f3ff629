"""Opens an ONNX graph on the device that was asked for."""

from pathlib import Path
from typing import Any

import onnxruntime

from termdex.errors import ModelError

_CUDA = "CUDAExecutionProvider"
_NO_CUDA = (
    "CUDA is not available. It needs an NVIDIA GPU and the gpu extra; after installing that, run: "
    "pip uninstall -y onnxruntime && pip install --force-reinstall --no-deps onnxruntime-gpu"
)


def open_graph(path: Path, device: str, threads: int) -> Any:
    """A session for the graph. `auto` takes CUDA where it works; `cuda` never falls back to the CPU."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # Memory planned for one shape of batch is never used again.
    options.enable_mem_pattern = False
    providers: list[Any] = ["CPUExecutionProvider"]
    if device != "cpu" and _CUDA in onnxruntime.get_available_providers():
        onnxruntime.set_default_logger_severity(4)
        onnxruntime.preload_dlls()
        # TF32 keeps too few digits for a GPU's terms to agree with a CPU's.
        providers.insert(0, (_CUDA, {"use_tf32": "0"}))
    try:
        session = onnxruntime.InferenceSession(path, options, providers, enable_fallback=False)
    except Exception as error:  # ONNX Runtime's errors have no common base.
        if device == "auto" and len(providers) > 1:
            return open_graph(path, "cpu", threads)
        raise ModelError(f"cannot load {path} on {device}: {str(error).splitlines()[0]}") from error
    if device == "cuda" and device_of(session) != "cuda":
        raise ModelError(_NO_CUDA)
    return session


def device_of(session: Any) -> str:
    """Only a loaded graph knows: CUDA is listed as available even where there is no GPU."""
    return "cuda" if _CUDA in session.get_providers() else "cpu"
