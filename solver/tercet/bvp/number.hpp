#pragma once

#include <tercet/dual.hpp>

namespace tercet::bvp {

/// What a nonlinear equation or an end condition computes with: a value and its derivatives by u, u' and u''.
/// It mixes with doubles, and has the functions of `Dual`, which are called without a namespace.
using Number = Dual<double, 3>;

}  // namespace tercet::bvp
