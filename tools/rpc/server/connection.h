#pragma once

#include <kj/compat/tls.h>

#include "tools/rpc/server/session.h"

namespace hopyard::rpc {

/// Answers a client on the calling thread, until it leaves or is dropped, or the server has
/// stopped and nothing is left to send. `alarm` can be read once the server is stopping.
void run_connection(Host& host, Presence& presence, kj::TlsContext* tls, int alarm);

}  // namespace hopyard::rpc
