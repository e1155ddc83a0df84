"""A language model as a second judge: blind text goes in, checked quotes come out, and the score is computed in code.

- `standard` and `guards` hold for every model, whether rolefit calls it or it calls rolefit as an MCP host.
- `choice` picks an endpoint's chat model, and learns its context and its size.
- `chat` gets one structured answer from it, through rate limits and thinking, in a form from `request`.
- `prompts` words the question, and cuts it into calls that fit the context, by the token counts of `budget`.
- `judge` asks for the verdicts that are not stored yet, and `draft` for a short list of criteria.
"""
