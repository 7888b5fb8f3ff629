"""Speed, memory and accuracy, each measured beside a peer in the same run. `python -m benchmarks --help` lists them."""
