// A fork server is a worker that has initialized its libraries and then only forks. It never
// receives a student's code, so its children inherit no state from any submission.
#pragma once

// The file descriptors of a new worker.
typedef struct {
    int socket;
    int shared_memory;
    int log;
    int directory;
} WorkerFds;

// Sends `fds`, which the caller still closes, over the socket `server_fd`. The new worker first
// writes its process ID to `fds->socket`. Returns false if the request cannot be sent.
bool fork_server_request_worker(int server_fd, const WorkerFds *fds);
// Serves requests. Returns only in a new worker; the server exits when its socket is closed.
void fork_server_run(void);
