"""JSON-RPC 2.0, with one message on each line. It knows nothing of MCP.

`framing` and `messages` turn bytes into messages without any I/O. `connection` is the serving end and `caller` the
calling end. `stdio` and `tcp` give a server its connections.
"""
