"""Speed against peers that give the same answer. Run `python -m benchmarks`."""
