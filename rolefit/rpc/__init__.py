"""JSON-RPC 2.0, with one message on each line or in each HTTP request. It knows nothing of MCP.

`framing` and `messages` turn bytes into messages without any I/O. At the serving end, `calls` runs a peer's requests
and answers each on a `channel`: a `connection` from `stdio` or `tcp`, or an exchange of `http`. `caller` is the
calling end of a connection.
"""
