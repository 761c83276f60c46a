// An array of zeros that takes memory only where it is touched.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace cureduce::emulator {

template <class Element>
class Zeroed {
public:
  Zeroed() = default;
  explicit Zeroed(std::size_t count)
      : elements_(static_cast<Element*>(std::calloc(count + 1, sizeof(Element)))) {
    if (!elements_)
      throw std::bad_alloc();
  }

  explicit operator bool() const { return elements_ != nullptr; }
  Element& operator[](std::size_t index) const { return elements_.get()[index]; }

private:
  struct Free {
    void operator()(Element* elements) const { std::free(elements); }
  };
  std::unique_ptr<Element, Free> elements_;
};

} // namespace cureduce::emulator
