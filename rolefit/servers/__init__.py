"""The MCP servers that rest on the service.

matching.py lists the matching server's tools, and each `*_tools` module holds a group of them. scope.py has what they
share, and shapes.py their arguments and results. compact.py and truncation.py cut results to fit a model's context, and
prompts.py has the prompts. stages.py and ragas_eval.py serve one stage each.
"""
