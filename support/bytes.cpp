#include "support/bytes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <mutex>

namespace cureduce {

std::string digestOf(std::string_view data) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(data)), true);
}

struct Blob::Shared {
  Bytes bytes;
  std::once_flag digested;
  std::string digest;
};

Blob::Blob(Bytes bytes) : shared_(std::make_shared<Shared>()) { shared_->bytes = std::move(bytes); }

const Bytes& Blob::bytes() const { return shared_->bytes; }

const std::string& Blob::digest() const {
  std::call_once(shared_->digested, [&] { shared_->digest = digestOf(asText(bytes())); });
  return shared_->digest;
}

bool Blob::operator==(const Blob& other) const {
  return shared_ == other.shared_ || bytes() == other.bytes();
}

} // namespace cureduce
