#include "workers/protocol.h"

#include "workers/wire.h"

namespace cureduce {

void encode(ByteStream& stream, const Request& request) { wire::put(stream, request); }
Request decodeRequest(ByteStream& stream) { return wire::take<Request>(stream); }

void encode(ByteStream& stream, const Reply& reply) {
  wire::put(stream, reply);
  stream.blobs.clear();
}

Reply decodeReply(ByteStream& stream) {
  auto reply = wire::take<Reply>(stream);
  stream.blobs.clear();
  return reply;
}

} // namespace cureduce
