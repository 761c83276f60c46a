// One access of some lanes to one object, as the checks of order see it.
#pragma once

#include "oracle/emulator/machine/machine.h"

namespace cureduce::emulator {

struct Touch {
  Object& object;
  const Form& form;
  Site site;
  Access::Kind kind;
  LaneMask lanes;
  /// Where each lane's bytes start in the object.
  const Lanes& offsets;
  unsigned size;
  /// The lanes that have stored what was there already.
  LaneMask unchanged = 0;
};

} // namespace cureduce::emulator
