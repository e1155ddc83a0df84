"""Limits on one call to the file server. docs/servers.md lists them."""

PATH_CHARS = 4096
PATH_DEPTH = 128
LINK_HOPS = 16
BATCH_FILES = 10_000
BATCH_CONCURRENCY = 4  # unless the call gives another
LISTED_ENTRIES = 200_000
QUERY_CHARS = 1000

UPLOADS = 16
UPLOAD_IDLE_SECONDS = 600.0

WATCH_SECONDS = 50  # hosts give up on a call at 60
WATCH_TOKENS = 64
WATCHED_FILES = 500_000  # over all the tokens together; each takes some 300 bytes

INLINE_BYTES = 128 << 10  # plain text up to here is read on the event loop, in less time than a change of thread takes
CACHED_CHARS = 64 << 20
