"""The judges, behind one protocol.

protocol.py says what a judge is given and what it gives back. built_in.py runs the stages of `matching` as a graph for
each candidate. llm/ asks a language model, and checks what it says. The agent's `Workspace` chooses which judges run,
and the `Stages` in a `Case` say where the work is done.
"""
