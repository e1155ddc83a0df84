"""The Model Context Protocol, on top of `rpc`. It knows nothing of resumes or files.

A `server.Server` holds the `tools`, and a `session` answers one client in the revision that they agreed (`revisions`).
`paging` splits long results. `client` reaches a server through one of the `links`. `http_server` and `http_client` are
the two ends of Streamable HTTP, which is loaded only where it is used, and `access` says who is let in.
"""
