#pragma once

namespace tercet {

/// The dimension of a View along which its lines run, counted from 0.
struct Axis {
  int index = 0;
};

}  // namespace tercet
