// The defaults: pinned memory, and a stream for each chunk.
