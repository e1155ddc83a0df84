"""The MCP file server, through which rolefit reads and writes every document.

`tools` defines the eight tools, with their inputs in `arguments` and their outputs in `results`. Each tool first has
`sandbox` check its path against the `roots`, and then calls `reading`, `writing`, `listing`, `search`, `watch` or
`batch`. `shortcuts` answers plain reads before any of that has loaded. `registry` lets a client find a running server.
"""
