"""The file server: the sandbox, the watcher and the eight tools."""
