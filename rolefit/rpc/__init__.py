"""JSON-RPC 2.0: messages and framing without I/O, then the connection, stdio and TCP."""
