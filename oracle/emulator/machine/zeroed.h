// An array of zeros that takes memory only where it is touched.
#pragma once

#include "support/pages.h"

#include <cstdlib>

namespace cureduce::emulator {

/// `pages` holds the memory where it is large. Throws `std::bad_alloc`.
void* allocateZeros(std::size_t size, Pages& pages);

template <class Element>
class Zeroed {
public:
  Zeroed() = default;
  explicit Zeroed(std::size_t count) {
    void* start = allocateZeros((count + 1) * sizeof(Element), pages_);
    elements_ = {static_cast<Element*>(start), {start != pages_.bytes().data()}};
  }

  explicit operator bool() const { return elements_ != nullptr; }
  Element& operator[](std::size_t index) const { return elements_.get()[index]; }

private:
  struct Free {
    bool isOnHeap;
    void operator()(Element* elements) const {
      if (isOnHeap)
        std::free(elements);
    }
  };
  std::unique_ptr<Element, Free> elements_{nullptr, {}};
  Pages pages_;
};

} // namespace cureduce::emulator
