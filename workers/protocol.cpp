#include "workers/protocol.h"

#include "workers/wire.h"

namespace cureduce {
namespace {

void endExchange(ByteStream& stream, const Reply& reply) {
  if (std::holds_alternative<StillWorking>(reply))
    return;
  stream.blobs.clear();
  stream.files.clear();
}

} // namespace

void encode(ByteStream& stream, const Request& request) { wire::put(stream, request); }
Request decodeRequest(ByteStream& stream) { return wire::take<Request>(stream); }

void encode(ByteStream& stream, const Reply& reply) {
  wire::put(stream, reply);
  endExchange(stream, reply);
}

Reply decodeReply(ByteStream& stream) {
  auto reply = wire::take<Reply>(stream);
  endExchange(stream, reply);
  return reply;
}

} // namespace cureduce
