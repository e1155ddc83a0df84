"""Run calls in child processes, under limits on time and memory.

`pool` starts, reuses and kills the workers from the parent, and `worker` is the loop that runs inside each one.
"""
