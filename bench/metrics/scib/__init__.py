"""The table of scib-metrics' Benchmarker: arrays → its ten default metrics and their means."""
