#include "reducer/workers/protocol.h"

#include "frontend/tokens.h"
#include "reducer/workers/wire.h"

namespace cureduce {
namespace {

struct Recording : ByteStream {
  std::string text;

  void read(std::span<std::byte>) override {
    fail(ExitStatus::Internal, "a recording is only written");
  }
  void write(std::span<const std::byte> bytes) override {
    text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
};

/// Puts each long buffer's digest, which is computed once, in place of its bytes.
void abridge(Value& value) {
  if (auto* fields = std::get_if<Fields>(&value.form))
    for (NamedValue& member : fields->members)
      abridge(member.value);
  if (auto* elements = std::get_if<Elements>(&value.form)) {
    std::ranges::for_each(elements->items, abridge);
    elements->type += elements->raw.digest();
    elements->raw = {};
  }
}

} // namespace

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

std::string identityOf(const Case& kernelCase) {
  Case plain = kernelCase;
  plain.source = {};
  for (const Range token : tokensOf(kernelCase.source.text))
    (plain.source.text += kernelCase.source.slice(token)) += ' ';
  for (auto* values : {&plain.arguments, &plain.globals})
    for (auto& [name, value] : *values)
      abridge(value);
  Recording recording;
  wire::put(recording, plain);
  return digestOf(recording.text);
}

} // namespace cureduce
