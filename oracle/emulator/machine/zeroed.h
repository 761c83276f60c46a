// An array of zeros that takes memory only where it is touched.
#pragma once

#include <cstdlib>
#include <memory>

namespace cureduce::emulator {

/// For large launches, page faults would otherwise take as long as the run itself.
void preferHugePages(void* start, std::size_t size);
/// To be given back with `std::free`. Throws `std::bad_alloc`.
void* allocateZeros(std::size_t size);

template <class Element>
class Zeroed {
public:
  Zeroed() = default;
  explicit Zeroed(std::size_t count)
      : elements_(static_cast<Element*>(allocateZeros((count + 1) * sizeof(Element)))) {}

  explicit operator bool() const { return elements_ != nullptr; }
  Element& operator[](std::size_t index) const { return elements_.get()[index]; }

private:
  struct Free {
    void operator()(Element* elements) const { std::free(elements); }
  };
  std::unique_ptr<Element, Free> elements_;
};

} // namespace cureduce::emulator
