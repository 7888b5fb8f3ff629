# The default target runs on the CPU. `--target gpu` adds CUDA's libraries; the host brings the driver.
FROM python:3.12.12-slim-bookworm AS base
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
RUN useradd --uid 10001 --create-home termdex
COPY pyproject.toml README.md LICENSE /src/
COPY termdex /src/termdex
WORKDIR /home/termdex
ENTRYPOINT ["termdex"]
CMD ["--help"]

FROM base AS gpu
# onnxruntime and onnxruntime-gpu own the same files, and the one that pip writes last wins.
RUN pip install "/src[gpu]" \
 && pip uninstall --yes onnxruntime \
 && pip install --force-reinstall --no-deps onnxruntime-gpu \
 && python -c "import onnxruntime; assert 'CUDAExecutionProvider' in onnxruntime.get_available_providers()"
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001

FROM base AS cpu
RUN pip install /src
USER 10001
