"""Threads, devices, progress bars, child processes and compiled code."""
